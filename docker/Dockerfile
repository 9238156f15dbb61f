# Build from the repository's root:  docker build -f docker/Dockerfile -t kgserver .
FROM python:3.12-slim AS build
ARG EXTRAS=""
WORKDIR /src
COPY . .
RUN python -m venv /opt/kgserver
RUN /opt/kgserver/bin/pip install --no-cache-dir --constraint constraints.txt ".${EXTRAS:+[$EXTRAS]}"

FROM python:3.12-slim
RUN useradd --uid 1000 kgserver && install -d -o kgserver /data
COPY --from=build /opt/kgserver /opt/kgserver
# The encoder and the compiled kernels are kept in the volume, beside the collection.
ENV PATH=/opt/kgserver/bin:$PATH \
    KGSERVER_DATA=/data/collection \
    KGSERVER_HOST=0.0.0.0 \
    HF_HOME=/data/cache/huggingface \
    NUMBA_CACHE_DIR=/data/cache/numba
USER 1000
WORKDIR /data
VOLUME /data
EXPOSE 8000
HEALTHCHECK --start-period=2m CMD python -c "import urllib.request as u; u.urlopen('http://127.0.0.1:${KGSERVER_PORT:-8000}/health')"
CMD ["kgserver", "serve"]

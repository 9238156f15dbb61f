# With OpenSearch and Dask:  docker compose -f docker/compose.cluster.yaml up --scale worker=4
# Neither asks for a password here, so they stay on a network that nothing outside can reach.
name: kgserver

x-dask: &dask
  build: &build
    context: ..
    dockerfile: docker/Dockerfile
    args:
      EXTRAS: cluster
  healthcheck:
    disable: true
  networks: [cluster]
  init: true
  restart: unless-stopped

services:
  kgserver:
    extends:
      file: compose.yaml
      service: kgserver
    build: *build
    environment:
      - KGSERVER_INDEX_URL=http://opensearch:9200
      - KGSERVER_SCHEDULER=tcp://scheduler:8786
    networks: [default, cluster]
    depends_on:
      opensearch:
        condition: service_healthy
      worker:
        condition: service_started

  opensearch:
    image: opensearchproject/opensearch:3.5.0
    environment:
      - discovery.type=single-node
      - DISABLE_SECURITY_PLUGIN=true
      - DISABLE_INSTALL_DEMO_CONFIG=true
      - OPENSEARCH_JAVA_OPTS=-Xms2g -Xmx2g
    healthcheck:
      test: [CMD, curl, --fail, --silent, "http://127.0.0.1:9200/_cluster/health?wait_for_status=yellow"]
      interval: 10s
      start_period: 2m
    ulimits:
      nofile: 65536
    networks: [cluster]
    volumes:
      - index:/usr/share/opensearch/data
    restart: unless-stopped

  scheduler:
    <<: *dask
    command: dask scheduler --port 8786 --no-dashboard

  worker:
    <<: *dask
    command: dask worker tcp://scheduler:8786 --nthreads 1 --memory-limit 2GB --no-dashboard
    depends_on: [scheduler]
    deploy:
      replicas: 2

networks:
  cluster:
    internal: true

volumes:
  data:
  index:

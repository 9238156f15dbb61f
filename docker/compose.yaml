# One container:  docker compose -f docker/compose.yaml up
name: kgserver

services:
  kgserver:
    build:
      context: ..
      dockerfile: docker/Dockerfile
    environment:
      - KGSERVER_TOKEN
      - KGSERVER_PUBLIC_READ
      - KGSERVER_EMBEDDING_MODEL
    ports:
      - 127.0.0.1:8000:8000
    volumes:
      - data:/data
    init: true
    restart: unless-stopped
    stop_grace_period: 30s

volumes:
  data:

# A server on Neo4j, and a worker. docs/deployment.md has the first start.
name: aip

x-aip: &aip
  build: .
  init: true
  restart: unless-stopped

services:
  server:
    <<: *aip
    environment:
      AIP_BACKEND: neo4j
      NEO4J_URI: bolt://neo4j:7687
      NEO4J_USERNAME: neo4j
      NEO4J_PASSWORD: ${NEO4J_PASSWORD:?Put a password of 8 or more characters in .env}
    ports: ["127.0.0.1:8000:8000"]
    volumes: ["server:/home/node"]
    networks: [default, store]
    depends_on:
      neo4j: { condition: service_healthy }

  # It runs published scripts, so it has a token of its own and no route to the database.
  worker:
    <<: *aip
    command: [worker, --all]
    environment:
      AIP_SERVER: http://server:8000
      AIP_TOKEN: ${AIP_WORKER_TOKEN:-}
    volumes: ["worker:/home/node"]
    healthcheck: { disable: true }
    stop_grace_period: 70s
    depends_on:
      server: { condition: service_healthy }

  neo4j:
    image: neo4j:${NEO4J_VERSION:-2026.10.2}
    restart: unless-stopped
    environment:
      NEO4J_AUTH: neo4j/${NEO4J_PASSWORD}
      NEO4J_dbms_usage__report_enabled: "false"
    volumes: ["neo4j:/data"]
    networks: [store]
    healthcheck:
      test: [CMD, wget, --quiet, --spider, "http://localhost:7474"]
      interval: 5s
      start_period: 120s

networks:
  store: { internal: true }

volumes:
  server:
  worker:
  neo4j:

# Neo4j, a job that ingests a folder at intervals, and a worker that turns what is ingested into facts.
#
#   NEO4J_PASSWORD=... KBBUILDER_DOCUMENTS=./examples docker compose up --build
#
# docs/scheduling.md lists the variables.
name: kbbuilder

x-kbbuilder: &kbbuilder
  build: .
  init: true
  stop_grace_period: 1m
  restart: unless-stopped
  depends_on:
    neo4j:
      condition: service_healthy

x-connection: &connection
  KBBUILDER_KB: /kb
  NEO4J_URI: bolt://neo4j:7687
  NEO4J_USERNAME: neo4j
  NEO4J_PASSWORD: ${NEO4J_PASSWORD:?choose a password of at least 8 characters, with no slash}

services:
  neo4j:
    image: neo4j:5.26-community
    restart: unless-stopped
    stop_grace_period: 2m
    ports:
      - 127.0.0.1:7474:7474
      - 127.0.0.1:7687:7687
    environment:
      NEO4J_AUTH: neo4j/${NEO4J_PASSWORD:?choose a password of at least 8 characters, with no slash}
      NEO4J_server_memory_heap_max__size: 2g
      NEO4J_server_memory_pagecache_size: 512m
      NEO4J_db_lock_acquisition_timeout: 10m
      NEO4J_dbms_security_allow__csv__import__from__file__urls: "false"
      NEO4J_dbms_security_http__access__control__allow__origin: http://127.0.0.1:7474
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_client_allow__telemetry: "false"
      NEO4J_server_bolt_telemetry_enabled: "false"
      NEO4J_browser_remote__content__hostname__whitelist: localhost,127.0.0.1
      NEO4J_browser_post__connect__cmd: config {autoComplete:false}
      NEO4J_dbms_security_http__static__content__security__policy__header: >-
        default-src 'self'; script-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:;
        font-src 'self' data:; object-src 'none'; base-uri 'none'; frame-ancestors 'none';
        connect-src 'self' ws://127.0.0.1:7687 ws://localhost:7687
    volumes:
      - neo4j:/data
    healthcheck:
      test: [CMD, wget, --quiet, --output-document=/dev/null, "http://127.0.0.1:7474"]
      interval: 10s
      timeout: 5s
      retries: 6
      start_period: 2m

  ingest:
    <<: *kbbuilder
    # A run that fails or refuses some files says so in the log, and the next one still happens.
    entrypoint:
      - sh
      - -c
      - |
        case $$(printf %s "$$SYNC" | tr A-Z a-z) in
          1 | true | yes | on) sync=--sync ;;
          "" | 0 | false | no | off) sync= ;;
          *) sync=; echo "KBBUILDER_SYNC must be true or false, not '$$SYNC'; nothing will be deleted" >&2 ;;
        esac
        trap 'kill $$! 2>/dev/null; wait; exit' TERM INT
        while :; do
          kbbuilder ingest $$sync /documents & wait $$!
          sleep "$$INTERVAL" & wait $$! || exit
        done
    environment:
      <<: *connection
      INTERVAL: ${KBBUILDER_INTERVAL:-1h}
      SYNC: ${KBBUILDER_SYNC:-}
    volumes:
      - kb:/kb
      - type: bind
        source: ${KBBUILDER_DOCUMENTS:-./examples}
        target: /documents
        read_only: true
        bind:
          create_host_path: false

  worker:
    <<: *kbbuilder
    command: [worker]
    environment: *connection
    volumes:
      - kb:/kb

volumes:
  neo4j:
  kb:

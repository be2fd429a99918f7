# A server, and a worker on every GPU of the machine. In this folder:
#   docker compose up --detach server
#   echo "WARPCUP_TOKEN=$(docker compose exec server warpcup admin worker-token local --data /data)" > .env
#   docker compose up --detach
# "docker compose logs server" has the organiser's link.

name: warpcup

x-warpcup: &warpcup
  build:
    context: ..
    dockerfile: deploy/Containerfile
  init: true
  restart: unless-stopped
  # This outlasts WARPCUP_DRAIN_TIME.
  stop_grace_period: 45s

services:
  server:
    <<: *warpcup
    command: [serve, --data, /data, --listen, ":8080", --device, none, --public-url, "${PUBLIC_URL:-http://localhost:8080}"]
    environment:
      WARPCUP_DISCORD_TOKEN: ${WARPCUP_DISCORD_TOKEN:-}
    ports: ["127.0.0.1:8080:8080"]
    volumes: ["data:/data"]

  worker:
    <<: *warpcup
    command: [worker, --server, "http://server:8080", --device, gpu]
    environment:
      WARPCUP_TOKEN: ${WARPCUP_TOKEN:-}
    depends_on: [server]
    deploy:
      resources:
        reservations:
          devices: [{driver: nvidia, count: all, capabilities: [gpu]}]

volumes:
  data:

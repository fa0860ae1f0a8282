# A cluster on one machine. No port is published. See docs/deployment.md.
name: wsd

x-node: &node
  image: wsd-dask
  pull_policy: never
  init: true
  user: ${WSD_USER:?set it to your user and group ids, such as 1000:1000}
  volumes:
    - ${WSD_DATA:?set it to the absolute path of the folder for corpora and results}:/data
    - ${WSD_TLS:-~/.config/wsd-dask/tls}:/tls:ro

x-after-scheduler: &after-scheduler
  scheduler:
    condition: service_healthy

services:
  scheduler:
    <<: *node
    command: [cluster.sh, scheduler, --host, scheduler]
    healthcheck:
      test: [CMD, bash, -c, ": </dev/tcp/127.0.0.1/8787"]
      interval: 5s
      start_period: 60s

  worker:
    <<: *node
    command: [cluster.sh, worker, "tls://scheduler:8786", --nworkers, "1", --memory-limit, 4GB]
    depends_on: *after-scheduler
    restart: on-failure
    deploy:
      replicas: 2

  client:
    <<: *node
    profiles: [client]
    entrypoint:
      - bash
      - -c
      - exec cluster.sh client "$$@" --scheduler tls://scheduler:8786
      - wsd
    depends_on: *after-scheduler

# One image for the scheduler, the workers and the client. From the top of the checkout:
#
#   docker build -f deploy/Dockerfile -t wsd-dask .

FROM python:3.11-slim

COPY pyproject.toml README.md LICENSE /opt/wsd-dask/
COPY wsd_dask /opt/wsd-dask/wsd_dask
RUN pip install --no-cache-dir "/opt/wsd-dask[s3]"
COPY jobs /opt/wsd-dask/jobs
COPY deploy/cluster.sh /usr/local/bin/

# Any user id may run the image, so whatever is cached goes where all can write.
ENV HOME=/tmp NUMBA_CACHE_DIR=/tmp/numba WSD_TLS=/tls
USER 1000:1000
WORKDIR /data
CMD ["wsd", "--help"]

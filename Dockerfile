FROM python:3.11-slim

ENV PYTHONUNBUFFERED=1 PIP_NO_CACHE_DIR=1 PIP_DISABLE_PIP_VERSION_CHECK=1

WORKDIR /build
COPY requirements/base.txt requirements/base.txt
RUN pip install --requirement requirements/base.txt
COPY . .
RUN pip install --no-deps .

RUN useradd --uid 1000 --create-home moot && install --directory --owner moot --mode 700 /data
USER 1000
WORKDIR /data
VOLUME /data

ENV MOOT_DATA_DIR=/data PORT=8000
EXPOSE 8000
HEALTHCHECK --interval=15s --timeout=15s --start-period=60s \
  CMD ["python", "-c", "import http.client, os; c = http.client.HTTPConnection('127.0.0.1', int(os.environ['PORT'])); c.request('GET', '/ready'); exit(c.getresponse().status != 200)"]
CMD ["moot", "serve", "--host", "0.0.0.0"]

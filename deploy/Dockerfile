# From the top of the checkout: docker build -f deploy/Dockerfile -t smallhours .

FROM python:3.13-slim AS build
WORKDIR /source
COPY requirements.txt .
RUN python -m venv /opt/smallhours && /opt/smallhours/bin/pip install --no-cache-dir --no-deps -r requirements.txt
COPY pyproject.toml .
COPY config config
COPY rules rules
COPY tables tables
COPY templates templates
COPY static static
RUN /opt/smallhours/bin/pip install --no-cache-dir --no-deps .

FROM python:3.13-slim
RUN useradd --uid 10001 smallhours && install -d -o smallhours -m 700 /data
COPY --from=build /opt/smallhours /opt/smallhours
ENV PATH=/opt/smallhours/bin:$PATH SMALLHOURS_DATA_DIR=/data
USER 10001
VOLUME /data
EXPOSE 8000
HEALTHCHECK --start-period=30s CMD ["python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/healthz')"]
CMD ["smallhours", "serve", "--host", "0.0.0.0"]

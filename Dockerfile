# docker build -t onnx-triage .
# docker build -t onnx-triage-gpu --target gpu .

FROM python:3.13-slim AS base
# Docker allows no new namespaces, so models are sandboxed by Landlock and seccomp.
RUN apt-get update \
    && apt-get install -y --no-install-recommends libseccomp2 \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --home-dir /data --no-create-home triage \
    && install -d -o triage -m 700 /data
RUN python -m venv /opt/onnx-triage
ENV PATH=/opt/onnx-triage/bin:$PATH PIP_NO_CACHE_DIR=1 ONNX_TRIAGE_DATA_DIR=/data
WORKDIR /src
VOLUME /data
ENTRYPOINT ["onnx-triage"]

# CUDA and cuDNN come from pip, and the driver from the NVIDIA Container Toolkit.
FROM base AS gpu
COPY requirements-gpu.txt .
RUN pip install -r requirements-gpu.txt
COPY . .
RUN pip install --no-deps .
ENV NVIDIA_DRIVER_CAPABILITIES=compute,utility
USER triage
WORKDIR /data
CMD ["worker", "--gpu"]

FROM base AS cpu
COPY requirements.txt .
RUN pip install -r requirements.txt
COPY . .
RUN pip install --no-deps .
USER triage
WORKDIR /data
EXPOSE 8000
CMD ["serve", "--host", "0.0.0.0", "--port", "8000"]

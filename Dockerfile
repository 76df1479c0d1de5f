# The server. docs/hosting.md has the commands.
FROM python:3.12-slim

WORKDIR /app
COPY requirements.txt constraints.txt ./
# An index of torch's CPU builds, if given, spares the image gigabytes of CUDA.
ARG TORCH_INDEX
RUN pip install --no-cache-dir -c constraints.txt --no-deps torch ${TORCH_INDEX:+--index-url $TORCH_INDEX} \
    && pip install --no-cache-dir -c constraints.txt -r requirements.txt

COPY app.py ./
COPY assets assets
COPY demo demo
COPY pgn pgn

# The cache is made here, so that a volume mounted on it belongs to this user.
RUN useradd --create-home pgn && install -d -o pgn /home/pgn/.cache
USER pgn
ENV GRADIO_SERVER_NAME=0.0.0.0 GRADIO_SERVER_PORT=7860 PYTHONUNBUFFERED=1
EXPOSE 7860
HEALTHCHECK --start-period=60s \
    CMD ["python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:7860/health')"]
CMD ["python", "app.py"]

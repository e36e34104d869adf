# Deftly with its sandbox, for macOS and Windows. The container is the sandbox, and needs no privileges.
#   docker build -t deftly --build-arg PROGRAMS="mousepad homebank" .
#   docker run --rm --network none --cap-drop ALL -v "$PWD:/work" deftly run -f steps.txt --app mousepad
FROM debian:12-slim

ARG PROGRAMS=mousepad
RUN apt-get update \
    && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends \
        python3 python3-venv xvfb openbox dbus at-spi2-core fonts-dejavu-core adwaita-icon-theme \
        tesseract-ocr tesseract-ocr-rus tesseract-ocr-ara $PROGRAMS \
    && rm -rf /var/lib/apt/lists/*

COPY pyproject.toml constraints.txt README.md LICENSE NOTICE /source/
COPY src /source/src
RUN python3 -m venv /opt/deftly \
    && /opt/deftly/bin/pip install --no-cache-dir -c /source/constraints.txt '/source[all]' \
    && useradd --create-home --uid 1000 deftly \
    && install -d -o deftly /work \
    && install -d -m 1777 /tmp/.X11-unix

ENV DEFTLY_CONTAINER=1 PATH=/opt/deftly/bin:$PATH
USER deftly
WORKDIR /work
ENTRYPOINT ["deftly"]

# mie-replica with its R, Java and Weka. docs/container.md says how to build and run it.
FROM --platform=linux/amd64 python:3.14-slim-bookworm

RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates git \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --create-home --shell /bin/bash mie

ENV MIE_HOME=/opt/mie
ENV PATH=/opt/mie-replica/.venv/bin:$PATH
COPY . /opt/mie-replica

# `doctor` sets the toolchain up and tries it. Any user may then read it all, and add datasets or compiled Java.
RUN PIP_NO_CACHE_DIR=1 /opt/mie-replica/install_deps.sh mie doctor \
    && rm -r /opt/mie/cache /opt/mie/setup.lock \
    && chmod -R a+rX /opt/mie /opt/mie-replica \
    && chmod 1777 /opt/mie /opt/mie/toolchain-*

# The user may have no home folder in here.
ENV MPLCONFIGDIR=/tmp/matplotlib
WORKDIR /work
ENTRYPOINT ["/opt/mie-replica/container/entrypoint.sh"]
CMD ["mie", "--help"]

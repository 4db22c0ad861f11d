# Builds the self-contained archive, then an image that holds it.
FROM debian:bookworm-slim AS build
RUN apt-get update && apt-get install -y --no-install-recommends make
COPY . /source
RUN make -C /source package
RUN mkdir /opt/meshpack && tar -xzf /source/build/packages/*-self-contained.tar.gz -C /opt/meshpack --strip-components=1

FROM debian:bookworm-slim
RUN apt-get update && apt-get install -y --no-install-recommends ca-certificates git && rm -rf /var/lib/apt/lists/*
COPY --from=build /opt/meshpack /opt/meshpack
RUN ln -s /opt/meshpack/bin/meshpack /usr/local/bin/ && useradd --create-home --home-dir /work meshpack && chmod 755 /work
USER 1000
WORKDIR /work
ENTRYPOINT ["meshpack"]
CMD ["help"]

# docker build --file Containerfile --tag holdfast:0.2.0 .
# docs/deploying.md tells how to run the image.

ARG BASE=debian:12-slim

FROM ${BASE} AS build
COPY . /source
RUN /source/scripts/package

# `--build-context package=FOLDER` takes the .deb in FOLDER instead, and compiles nothing.
FROM scratch AS package
COPY --from=build /source/build/holdfast_*.deb /

FROM ${BASE}
# The user has a fixed number, which volumes and Kubernetes go by. Webhooks need the CAs.
RUN --mount=type=bind,from=package,target=/package \
    groupadd --system --gid 748 holdfast \
 && useradd --system --uid 748 --gid 748 --home-dir /var/lib/holdfast --shell /usr/sbin/nologin holdfast \
 && apt-get update \
 && DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends \
      ca-certificates curl /package/holdfast_*.deb \
 && apt-get clean \
 && rm -rf /var/lib/apt/lists/*
COPY --chmod=644 deploy/image/holdfast.toml /etc/holdfast/holdfast.toml
COPY --chmod=755 deploy/image/health-check /usr/local/bin/health-check

USER 748:748
ENV HOLDFAST_CONFIG=/etc/holdfast/holdfast.toml
WORKDIR /var/lib/holdfast
VOLUME /var/lib/holdfast
EXPOSE 7479 7480 7481
HEALTHCHECK --interval=10s --timeout=5s --start-period=60s CMD ["health-check"]
ENTRYPOINT ["holdfast"]
CMD ["serve"]

# One image for the service, the profile service, the Connect worker and the command.
ARG NODE_IMAGE=node:22-bookworm-slim
ARG JDK_IMAGE=eclipse-temurin:17-jdk-noble
ARG JRE_IMAGE=eclipse-temurin:17-jre-noble

FROM $NODE_IMAGE AS node

FROM $JDK_IMAGE AS build
COPY --from=node /usr/local /usr/local
WORKDIR /src
COPY . .
RUN --mount=type=cache,target=/root/.m2 --mount=type=cache,target=/root/.npm \
    ./mvnw --batch-mode --quiet -Prelease -Dplatforms="linux-$(uname -m)" -Dquick -Dmaven.test.skip \
    package --also-make --projects release

FROM $JRE_IMAGE
WORKDIR /opt/refinery
# The archive is unpacked here, so that the jars that it shares stay shared.
RUN --mount=type=bind,from=build,source=/src/release/target,target=/mnt \
    mkdir release plugins \
    && tar -xzf /mnt/refinery-*.tar.gz --strip-components=1 -C release \
    && ln -s release/refinery-service/target/quarkus-app service \
    && ln -s release/profile-service/target/quarkus-app profiles \
    && ln -s release/local-servers/target connect \
    && ln -s release/sinks/target/refinery-sinks-plugin sinks \
    && ln -s /opt/refinery/release/refinery /usr/local/bin/refinery \
    && useradd --uid 10001 --home-dir /tmp --no-create-home refinery \
    && install -d -o refinery /var/lib/refinery/state /var/lib/refinery/workspace
USER 10001
WORKDIR /tmp
# The command cannot write this cache, and so does not fill it beside a server that has the memory.
ENV REFINERY_PLUGINS=/opt/refinery/plugins XDG_CACHE_HOME=/var/cache
CMD ["refinery", "--help"]

# One image for the service, the profile service, the Connect worker and the command.
FROM node:22-bookworm-slim AS node

FROM eclipse-temurin:17-jdk-noble AS build
COPY --from=node /usr/local /usr/local
WORKDIR /src
COPY . .
RUN --mount=type=cache,target=/root/.m2 --mount=type=cache,target=/root/.npm \
    ./mvnw --batch-mode --quiet -Dquick -Dmaven.test.skip package --also-make \
    --projects refinery-service,profile-service,sinks,local-servers,cli

FROM eclipse-temurin:17-jre-noble
COPY --from=build /src/refinery-service/target/quarkus-app /opt/refinery/service
COPY --from=build /src/profile-service/target/quarkus-app /opt/refinery/profiles
COPY --from=build /src/local-servers/target/local-servers.jar /opt/refinery/connect/local-servers.jar
COPY --from=build /src/local-servers/target/lib /opt/refinery/connect/lib
COPY --from=build /src/sinks/target/refinery-sinks-plugin /opt/refinery/sinks
COPY --from=build /src/cli/target/refinery.jar /opt/refinery/cli/refinery.jar
COPY --from=build /src/cli/target/lib /opt/refinery/cli/lib
COPY --chmod=755 deploy/refinery /usr/local/bin/refinery
RUN useradd --uid 10001 --home-dir /tmp --no-create-home refinery \
    && install -d /opt/refinery/plugins \
    && install -d -o refinery /var/lib/refinery/state /var/lib/refinery/workspace
USER 10001
WORKDIR /tmp
ENV REFINERY_PLUGINS=/opt/refinery/plugins
CMD ["refinery", "--help"]

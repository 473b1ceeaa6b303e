ARG BUILDER=maven:3.9-eclipse-temurin-17
ARG RUNTIME=eclipse-temurin:17-jre

# The archive is the same on every platform, so it is built on the builder's own.
FROM --platform=$BUILDPLATFORM $BUILDER AS build
WORKDIR /source
COPY . .
RUN --mount=type=cache,target=/root/.m2 \
    mvn -B -q -DskipTests -pl cli -am package \
    && mkdir /opt/grantline \
    && tar -xzf cli/target/grantline-*.tar.gz -C /opt/grantline --strip-components=1

FROM $RUNTIME
COPY --from=build /opt/grantline /opt/grantline
# Group 0 may write too, for platforms that choose the user id.
RUN ln -s /opt/grantline/bin/grantline /usr/local/bin/grantline \
    && install -d -o 10001 -g 0 -m 770 /var/lib/grantline
ENV GRANTLINE_DATA_DIR=/var/lib/grantline \
    XDG_CACHE_HOME=/var/lib/grantline/cache
USER 10001:10001
WORKDIR /var/lib/grantline
EXPOSE 9464
ENTRYPOINT ["grantline"]
CMD ["--help"]

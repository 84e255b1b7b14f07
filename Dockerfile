# The full image has a compiler, for when SQLite's prebuilt binary cannot be fetched.
FROM node:22-bookworm AS build
WORKDIR /source
COPY . .
RUN npm_config_prefix=/opt/aip ./install.sh
WORKDIR /opt/aip/lib/node_modules/aip
RUN rm -rf .source node_modules/better-sqlite3/deps node_modules/better-sqlite3/build/Release/obj* node_modules/better-sqlite3/build/Release/*.a

FROM node:22-bookworm-slim
COPY --from=build /opt/aip /opt/aip
ENV PATH=/opt/aip/bin:$PATH AIP_SERVER_HOST=0.0.0.0 AIP_SERVER=http://localhost:8000
USER node
WORKDIR /home/node
# The embedded store, the owner's token and the audit key are all under the home folder.
VOLUME /home/node
EXPOSE 8000
HEALTHCHECK --interval=10s CMD ["node", "-e", "fetch('http://127.0.0.1:8000/healthz').then((reply) => process.exit(reply.ok ? 0 : 1))"]
ENTRYPOINT ["aip"]
CMD ["server"]

FROM node:26-slim AS build
WORKDIR /source
COPY . .
RUN npm_config_prefix=/opt/aip ./install.sh && rm /opt/aip/lib/node_modules/aip/.source

FROM node:26-slim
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

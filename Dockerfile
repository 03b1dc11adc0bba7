# This file has not been built by the project. See docs/reference/deploying.md.
FROM node:24-bookworm AS build
WORKDIR /source
COPY . .
RUN npm ci && npm pack --ignore-scripts && npm install --global --prefix /opt/collabskill ./collabskill-*.tgz

FROM node:24-bookworm-slim
COPY --from=build /opt/collabskill /usr/local
RUN install --directory --owner node /data
USER node
WORKDIR /data
VOLUME /data
ENV COLLABSKILL_HOST=0.0.0.0 PORT=8787
EXPOSE 8787
HEALTHCHECK --start-period=2m CMD ["node", "-e", "fetch(`http://127.0.0.1:${process.env.PORT}/healthz?ready=true`).then((r) => process.exit(r.ok ? 0 : 1))"]
ENTRYPOINT ["collabskill"]
CMD ["serve"]

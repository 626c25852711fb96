# One image for every service. Its command chooses which: dist/payments.js, dist/tasks.js, dist/domains.js or dist/cli.js.

# Temporal's native core needs glibc, so this is Debian and not Alpine.
FROM node:26-trixie-slim AS build
WORKDIR /source
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts --no-audit --no-fund
COPY . .
RUN npm run build && npm prune --omit=dev --ignore-scripts --no-audit --no-fund

FROM node:26-trixie-slim
# That core trusts the system's authorities, not those built into Node.js.
RUN apt-get update && apt-get install -y --no-install-recommends ca-certificates && rm -rf /var/lib/apt/lists/*
# A new volume takes its owner from the folder that it is mounted on.
RUN install -d -o node -g node -m 700 /keys/payments /keys/tasks
WORKDIR /app
COPY --from=build /source/package.json package.json
COPY --from=build /source/node_modules node_modules
COPY --from=build /source/dist dist
COPY --from=build /source/models models
COPY --from=build /source/proto proto
USER node
ENV NODE_ENV=production
ENV COUNTERSIGN_HOST=0.0.0.0
ENV COUNTERSIGN_HTTP_PORT=8080
ENV COUNTERSIGN_GRPC_PORT=9090
EXPOSE 8080 9090
HEALTHCHECK --interval=10s --start-period=60s CMD ["node", "-e", "fetch(`http://127.0.0.1:${process.env.COUNTERSIGN_HTTP_PORT}/health/ready`).then(({ ok }) => process.exit(ok ? 0 : 1))"]
ENTRYPOINT ["node", "--enable-source-maps", "--no-memory-reducer"]
CMD ["dist/payments.js"]

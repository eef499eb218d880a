export * from "../dist/src/server/index.js"

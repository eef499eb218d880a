// Node 20.19 and later can require a module, so both kinds of caller share one copy.
module.exports = require("../dist/src/server/index.js")

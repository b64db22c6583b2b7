// Runs the CLI with this script's arguments, then saves the code that V8 compiled on the way.
const { writeFileSync } = require("node:fs");
const { script, cacheFile } = require("../bin/tfchurn.js");

process.on("exit", (code) => {
  writeFileSync(cacheFile, script.createCachedData());
  // The sample plans churn.
  if (code === 1) process.exitCode = 0;
});

// Runs the statement in argv[2], and ends standard error with the seconds that it took.
const { query } = require("chdb");

query("select 1", "TSVRaw"); // Starts the engine.
const start = performance.now();
const rows = query(process.argv[2], "TSVRaw");
console.error((performance.now() - start) / 1000);
process.stdout.write(rows);

// Times mhluska's blackjack simulator on our default rules: `node mhluska.js FOLDER`.
const path = require("path");
const folder = path.resolve(process.argv[2], "node_modules/@blackjacktrainer/blackjack-simulator");
globalThis.self = globalThis; // its bundle expects a browser
const { Simulator } = require(folder);

const rules = {
  playerStrategy: 1, // basic strategy
  playerBetSpread: [1000],
  playerSpots: [1],
  playerCount: 1,
  deckCount: 6,
  penetration: 0.75,
  hitSoft17: false,
  allowLateSurrender: false,
};
new Simulator({ ...rules, hands: 200000 }).run();
const start = performance.now();
const found = new Simulator({ ...rules, hands: 1000000 }).run();
const seconds = (performance.now() - start) / 1000;
// It counts hands, and a split makes several of one round, so this flatters it a little.
console.log(JSON.stringify({ rounds: found.handsPlayed, wins: found.handsWon, seconds }));

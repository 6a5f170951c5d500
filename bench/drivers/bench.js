// Calls, objects, arrays, strings, regular expressions and JSON. Reads `seed`, and sets `result`.
function random(limit) {
  seed = (seed * 16807) % 2147483647;
  return seed % limit;
}

function word() {
  var text = "";
  for (var left = 2 + random(5); left > 0; left--) text += "etaoinsr".charAt(random(8));
  return text;
}

function paths(across, down) {
  return across && down ? paths(across - 1, down) + paths(across, down - 1) : 1;
}

function bits() {
  var sum = 0;
  for (var i = 0; i < 150000; i++) sum = ((sum << 5) ^ (sum >>> 3) ^ (i * 31)) & 0xffffff;
  return sum;
}

function Tree(key) {
  this.key = key;
  this.left = this.right = null;
}
Tree.prototype.add = function (key) {
  var side = key < this.key ? "left" : "right";
  if (this[side]) this[side].add(key);
  else this[side] = new Tree(key);
};
Tree.prototype.height = function () {
  return 1 + Math.max(this.left ? this.left.height() : 0, this.right ? this.right.height() : 0);
};

function trees() {
  var root = new Tree(5000);
  for (var i = 0; i < 6000; i++) root.add(random(10000));
  return root.height();
}

function texts() {
  var words = [], counts = {};
  for (var i = 0; i < 5000; i++) words.push(word());
  words.forEach(function (each) { counts[each] = (counts[each] || 0) + 1; });
  var keys = Object.keys(JSON.parse(JSON.stringify(counts)));
  keys.sort(function (a, b) { return counts[b] - counts[a] || (a < b ? -1 : 1); });
  var swapped = words.map(function (each) { return each.replace(/([aeio]+)([nrst])/g, "$2$1").toUpperCase(); });
  return [keys.length, keys[7], swapped.join(" ").split("T").length].join("/");
}

var result = [paths(9, 9), bits(), trees(), texts()].join(" ");

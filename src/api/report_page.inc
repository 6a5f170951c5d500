// The page that `-report` writes. reports.cpp puts the data in.
R"html(<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<title>hone report</title>
<style>
  :root { color-scheme: light dark; font: 15px/1.4 system-ui, sans-serif; }
  body { max-width: 80rem; margin: 1rem auto; padding: 0 1rem; }
  .columns { display: grid; grid-template-columns: repeat(auto-fit, minmax(22rem, 1fr)); gap: 0 2rem; }
  .scroll { max-height: 24rem; overflow: auto; }
  table { border-collapse: collapse; width: 100%; }
  td { padding: .1rem .5rem; vertical-align: top; overflow-wrap: anywhere; }
  td.time, td.short { white-space: nowrap; }
  td.time { width: 30%; text-align: right; font-variant-numeric: tabular-nums; }
  tr.missed td.short:nth-child(2) { color: #c60; }
  input { font: inherit; width: 20rem; max-width: 100%; margin-bottom: .5rem; }
  summary { cursor: pointer; }
  pre { margin: .3rem 0 1rem; overflow-x: auto; }
  ins, del { display: block; text-decoration: none; }
  ins { background: #2a42; }
  del { background: #e332; }
  .name { cursor: pointer; }
  .chosen { background: #fc38; }
</style>
<h1 id="title"></h1>
<div class="columns">
  <section><h2>Time by pass</h2><div class="scroll"><table id="passes"></table></div></section>
  <section><h2>Time by function</h2><div class="scroll"><table id="functions"></table></div></section>
</div>
<h2>Remarks</h2>
<input id="filter" type="search" placeholder="Filter by file, function, pass or text" aria-label="Filter remarks">
<div class="scroll"><table id="remarks"></table></div>
<h2>Changes</h2>
<div id="changes"></div>
<script id="data" type="application/json">@DATA@</script>
<script>
const byId = id => document.getElementById(id);
const data = JSON.parse(byId('data').textContent);
const MaxRows = 2000;

function add(parent, tag, text = '', className = '') {
  return parent.appendChild(Object.assign(document.createElement(tag), {textContent: text, className}));
}

function addRows(table, rows, fill) {
  table.replaceChildren();
  for (const row of rows.slice(0, MaxRows))
    fill(add(table, 'tr'), row);
  if (rows.length == 0 || rows.length > MaxRows)
    add(add(table, 'tr'), 'td', rows.length ? `and ${rows.length - MaxRows} more` : 'None');
}

function showTimes(id) {
  addRows(byId(id), data[id], (row, [name, time]) => {
    add(row, 'td', name);
    add(row, 'td', `${time.toFixed(3)} ms`, 'time').style.background =
        `linear-gradient(to left, #48e5 ${100 * time / data[id][0][1]}%, transparent 0)`;
  });
}

function showRemarks() {
  const place = r => r.file ? `${r.file}:${r.line}:${r.column}` : '';
  const matches = r => [place(r), r.kind, r.pass, r.function, r.message].join(' ').includes(byId('filter').value);
  addRows(byId('remarks'), data.remarks.filter(matches), (row, r) => {
    row.className = r.kind;
    for (const cell of [place(r), r.kind, r.pass])
      add(row, 'td', cell, 'short');
    add(row, 'td', r.function);
    add(row, 'td', r.message);
  });
}

// A pass renumbers nothing, so a line that is in both versions is unchanged, if perhaps moved.
function difference(before, after) {
  const old = before.split('\n'), now = after.split('\n');
  const lines = [];
  let next = 0;
  const catchUp = end => { for (; next < end; ++next) lines.push(['del', old[next]]); };
  const positions = new Map(now.map((line, index) => [line, index]));
  now.forEach((line, index) => {
    while (next < old.length && !(positions.get(old[next]) >= index))
      catchUp(next + 1);
    if (old[next] === line)
      lines.push(['div', old[next++]]);
    else
      lines.push(['ins', line]);
  });
  catchUp(old.length);
  return lines;
}

function showChange(details, change) {
  const listing = add(details, 'pre');
  for (const [tag, line] of difference(change.before, change.after)) {
    const row = add(listing, tag, {ins: '+ ', del: '- ', div: '  '}[tag]);
    line.split(/(%[^\s,\])}]+)/).forEach((part, index) => index % 2 ? add(row, 'span', part, 'name') : row.append(part));
  }
  listing.onclick = ({target}) => {
    for (const name of listing.querySelectorAll('.name'))
      name.classList.toggle('chosen', name.textContent == target.textContent);
  };
}

document.title = byId('title').textContent = `hone: ${data.title}`;
showTimes('passes');
showTimes('functions');
data.remarks.sort((a, b) => a.file.localeCompare(b.file) || a.line - b.line || a.column - b.column);
byId('filter').oninput = showRemarks;
showRemarks();
for (const [name, changes] of Map.groupBy(data.changes, change => change.function)) {
  add(byId('changes'), 'h3', name);
  changes.forEach((change, index) => {
    const details = add(byId('changes'), 'details');
    add(details, 'summary', `${index + 1}. ${change.pass}`);
    details.addEventListener('toggle', () => showChange(details, change), {once: true});
    details.open = index == 0;
  });
}
if (data.changes.length == 0)
  add(byId('changes'), 'p', 'Name functions with -report-function=NAME to see what each pass does to them.');
</script>
</html>
)html"

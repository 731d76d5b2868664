// A story's sentences against the hops of a memory network, one hop at a time.
import { classes, html, refill, reveal } from "./dom.js";
import { argmax, fixed, probability, unpack } from "./numbers.js";
import { undoButton, weightWorking } from "./output.js";
import { player } from "./player.js";
import { vectorStrip } from "./vector.js";

const MARKS = {
  unusable: { class: "token unknown", title: "The model cannot use this word." },
  new: { class: "new", title: "New to the model, and read as one of its spare words." },
};

export function mount(root, data, { send }) {
  const panes = data.panes.map((pane) => ({
    ...pane,
    hops: pane.hops.map(({ answers, ...packed }) => ({
      answers, ...Object.fromEntries(Object.entries(packed).map(([name, numbers]) => [name, unpack(numbers)])),
    })),
  }));
  const count = Math.max(...panes.map((pane) => pane.hops.length));
  let revealed = count;
  let pinned = { pane: panes.at(-1), hop: count - 1 };

  const update = html("aside", { class: "panel" });
  const show = (change = {}) => {
    const state = { ...pinned, ...change };
    for (const view of views) view.show(revealed, state);
    showUpdate(update, revealed, state);
  };
  const pin = (change) => {
    pinned = { ...pinned, ...change };
    show();
  };
  const views = panes.map((pane) =>
    storyPane(pane, { show, pin, send: pane === panes.at(-1) && send }));
  const controls = player(root, {
    count: count + 1,
    index: count,
    delay: 1500,
    onStep: (index) => {
      revealed = index;
      pin({ hop: Math.max(index - 1, 0), sentence: undefined });
    },
  });

  root.classList.toggle("several", panes.length > 1);
  refill(root,
    html("div", { class: "toolbar" }, controls.element, data.edited && undoButton(send)),
    html("div", { class: "stage" }, views.map((view) => view.element)),
    update);
  show();
}

function storyPane(pane, { show, pin, send }) {
  const pointing = (change) => ({ onpointerenter: () => show(change), onclick: () => pin(change) });
  const cells = pane.hops.map(({ weights }, hop) => pane.sentences.map(({ read }, sentence) =>
    html("td", { class: "weight", style: `--share: ${weights[sentence]}`, ...pointing({ pane, hop, sentence }) },
      !read ? "–" : weights[sentence] < 0.005 ? "0" : fixed(weights[sentence]).replace(/^0/, "").replace("1.00", "1"))));
  const heads = pane.hops.map((_, hop) =>
    html("th", {}, html("button", pointing({ pane, hop, sentence: undefined }), html("span", { class: "word" }, "Hop "), hop + 1)));
  const rows = pane.sentences.map((sentence, index) =>
    html("tr", { class: classes(!sentence.on && "off", sentence.cut && "cut") },
      html("td", {}, sentenceCell(pane, index, send)), cells.map((column) => column[index])));
  const guesses = pane.hops.map(({ answers: [best] }, hop) =>
    html("button", { class: "guess", ...pointing({ pane, hop, sentence: undefined }) },
      html("span", { class: "quiet" }, `after hop ${hop + 1}`), html("b", {}, best.text), ` ${fixed(Math.exp(best.logP))}`));
  const answer = html("b", { class: "answer" });
  const box = html("div", { class: "story" }, html("table", {}, html("thead", {}, html("tr", {}, html("th", {}, pane.title), heads)), html("tbody", {}, rows)));

  return {
    element: html("section", { class: "pane", onpointerleave: () => show() },
      html("p", { class: "question" }, pane.question, " ", answer), box, html("div", { class: "guesses" }, guesses)),
    show(revealed, state) {
      const current = Math.min(state.hop, pane.hops.length - 1);
      answer.textContent = revealed >= pane.hops.length ? pane.hops.at(-1).answers[0].text : "…";
      heads.forEach((head, hop) => {
        const later = hop >= revealed;
        head.ariaCurrent = !later && hop === current;
        if (head.classList.contains("later") === later) return;
        for (const element of [head, guesses[hop], ...cells[hop]]) element.classList.toggle("later", later);
      });
      const { offsetTop } = rows[argmax(pane.hops[current].weights)];
      if (!box.matches(":hover")) reveal(box, { top: offsetTop - 60, bottom: offsetTop + 60 });
    },
  };
}

/** A sentence. With `send` it can be switched off, retyped and moved. */
function sentenceCell(pane, index, send) {
  const { sentences } = pane;
  const { text, on, cut } = sentences[index];
  const mark = (word) => {
    const kind = Object.keys(MARKS).find((name) => pane[name].includes(word.toLowerCase()));
    return kind ? html("span", MARKS[kind], word) : word;
  };
  const marked = [cut && "(cut) ", text.split(/([\p{L}\p{N}'-]+)/u).map(mark)];
  if (!send) return html("div", { class: "sentence fixed" }, html("span", {}, marked));

  const rows = () => sentences.map((sentence) => ({ text: sentence.text, on: sentence.on }));
  const change = (row) => send({ rows: rows().with(index, { text, on, ...row }) });
  const move = (by, arrow, name) => html("button", {
    class: "move", "aria-label": `Move sentence ${index + 1} ${name}`, disabled: !sentences[index + by],
    onclick: () => send({ rows: rows().with(index, rows()[index + by]).with(index + by, rows()[index]) }),
  }, arrow);
  const retype = () => {
    const input = html("input", {
      type: "text", value: text, "aria-label": `Sentence ${index + 1}`,
      onkeydown: (event) => event.stopPropagation(), // keeps the page's one-letter shortcuts out
      onchange: () => change({ text: input.value }),
    });
    label.replaceWith(input);
    input.focus();
  };
  const label = html("button", { class: "text", title: "Click to edit", onclick: retype }, marked);
  return html("div", { class: "sentence" },
    html("input", { type: "checkbox", checked: on, "aria-label": `Use sentence ${index + 1}`, onchange: () => change({ on: !on }) }),
    label, html("span", { class: "moves" }, move(-1, "▲", "up"), move(1, "▼", "down")));
}

/** q ← q + o, with this hop's real vectors. */
function showUpdate(panel, revealed, { pane, hop: wanted, sentence }) {
  const index = Math.min(wanted, pane.hops.length - 1);
  const hop = pane.hops[index];
  if (!revealed) {
    return refill(panel, html("h4", {}, "Before any hop, q is the question alone."),
      html("div", { class: "sum" }, vectorStrip("q", hop.query)));
  }
  const shown = sentence ?? argmax(hop.weights);
  const unread = pane.sentences.flatMap(({ read }, i) => (read ? [] : [i]));
  const operator = (text) => html("span", { class: "operator" }, text);
  refill(panel,
    html("h4", {}, `Hop ${index + 1}: q ← q + o`, html("span", { class: "quiet" }, ` ${pane.title}`)),
    html("div", { class: "sum" },
      vectorStrip("q", hop.query), operator("+"), vectorStrip("o", hop.context), operator("="),
      vectorStrip("q + o", hop.query.map((value, i) => value + hop.context[i])), operator("→ net →"),
      vectorStrip("next q", hop.next)),
    html("p", { class: "working number" }, `“${pane.sentences[shown].text}” `,
      unread.includes(shown) ? "is not read." : `q·x = ${fixed(hop.scores[shown])}, ${weightWorking(hop, shown, unread)}`),
    html("p", { class: "working number" }, "If it stopped here: ",
      hop.answers.map(({ text, logP }) => `${text} ${probability(logP)}`).join(" · ")));
}

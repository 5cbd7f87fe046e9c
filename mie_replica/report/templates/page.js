// Finding and filtering the published numbers. Without this script, links and fold-outs still reach every one.
const form = document.querySelector("#finder");
if (form) {
  const groups = [...document.querySelectorAll(".group")];
  const wordsOf = text => text.toLowerCase().split(/[\s,]+/).filter(Boolean);

  // A number is matched together with the word before it, so that "table 10" does not find scenario 10.
  const phrasesOf = text => wordsOf(text).join(" ").match(/(?:(?:table|scenario) )?\S+/g) ?? [];
  const has = (name, phrase) => (/\d$/.test(phrase) && /^(table |scenario |\d)/.test(phrase)
    ? ` ${name} `.includes(` ${phrase} `) : name.includes(phrase));

  function filter() {
    const phrases = phrasesOf(form.words.value);
    const active = Boolean(phrases.length || form.verdict.value || form.basis.value);
    let total = 0;
    for (const group of groups) {
      const wanted = ["verdict", "basis"].every(field => ["", group.dataset[field]].includes(form[field].value));
      let found = 0;
      for (const entry of group.querySelectorAll(".entry")) {
        const name = wordsOf(entry.querySelector(".name").textContent).join(" ");
        entry.hidden = !(wanted && phrases.every(phrase => has(name, phrase)));
        found += !entry.hidden;
      }
      group.hidden = !found;
      group.open = active;
      group.querySelector(".count").textContent = found;
      total += found;
    }
    form.found.value = active ? `${total} found` : "";
  }

  // A link must reach its number even where the filter hides it.
  function reveal(hash) {
    const target = document.getElementById(hash.slice(1));
    if (!target?.closest(".group")) return;
    if (form.found.value) {
      form.reset();
      filter();
    }
    for (let fold = target.closest("details"); fold; fold = fold.parentElement.closest("details")) fold.open = true;
  }

  form.hidden = false;
  form.addEventListener("input", filter);
  form.addEventListener("submit", event => event.preventDefault());
  document.addEventListener("click", event => reveal(event.target.closest("a")?.hash ?? ""));
  reveal(location.hash);
}

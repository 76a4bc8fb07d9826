// The search page. SEARCH_INDEX, from search-index.js, has one entry per section of the guide.
"use strict";

const MOST_RESULTS = 40;
const searchBox = document.querySelector("header input");

const occurrences = (text, term) => text.toLowerCase().split(term).length - 1;

// A section matches if it has every term. A term counts for most in a heading.
function score(section, terms) {
    const title = section.heading || section.page;
    let total = 0;
    for (const term of terms) {
        const inText = occurrences(section.text, term), inTitle = occurrences(title, term);
        if (inText + inTitle + occurrences(section.page, term) === 0)
            return 0;
        total += 1 + Math.min(inText, 5) + 10 * Math.min(inTitle, 1);
    }
    const phrase = terms.join(" ");
    total += 5 * Math.min(occurrences(section.text, phrase), 1);
    total += title.toLowerCase() === phrase ? 20 : 0;
    return section.page.endsWith(".cu") ? total / 3 : total;
}

function addElement(parent, tag, text = "") {
    const element = parent.appendChild(document.createElement(tag));
    element.textContent = text;
    return element;
}

// The words around the first match, with every match marked.
function addExcerpt(parent, text, terms) {
    const pattern = new RegExp(`(${terms.map((t) => t.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")).join("|")})`, "i");
    const first = text.search(pattern);
    const start = first > 70 ? text.lastIndexOf(" ", first - 70) + 1 : 0;
    const end = text.indexOf(" ", Math.max(start + 200, first + 1));
    const excerpt = (start > 0 ? "… " : "") + (end < 0 ? text.slice(start) : text.slice(start, end) + " …");
    const paragraph = addElement(parent, "p");
    excerpt.split(pattern).forEach((piece, i) =>
        i % 2 ? addElement(paragraph, "mark", piece) : paragraph.append(piece));
}

function showResults() {
    const terms = searchBox.value.toLowerCase().replace(/["“”]/g, " ").split(/\s+/).filter(Boolean);
    const found = terms.length === 0 ? [] : SEARCH_INDEX
        .map((section) => ({section, score: score(section, terms)}))
        .filter((match) => match.score > 0)
        .sort((a, b) => b.score - a.score);

    document.querySelector("#search-status").textContent =
        terms.length === 0 ? "Type some words in the box above."
        : found.length === 0 ? `No section has all of these words: ${terms.join(" ")}`
        : found.length > MOST_RESULTS ? `The best ${MOST_RESULTS} of ${found.length} sections.`
        : `${found.length} ${found.length === 1 ? "section" : "sections"}.`;

    const list = document.querySelector("#search-results");
    list.replaceChildren();
    for (const {section} of found.slice(0, MOST_RESULTS)) {
        const item = addElement(list, "li");
        addElement(item, "a", section.heading ? `${section.page} › ${section.heading}` : section.page).href = section.url;
        addExcerpt(item, section.text, terms);
    }
}

searchBox.value = new URLSearchParams(location.search).get("q") ?? "";
searchBox.addEventListener("input", () => {
    history.replaceState(null, "", `?${new URLSearchParams({q: searchBox.value})}`); // for the Back button
    showResults();
});
searchBox.focus();
showResults();

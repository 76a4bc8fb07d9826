#!/bin/sh
# make guide: the real site and PDF, and then a sample with faults, in headless Chromium.
# shellcheck disable=SC2016 # $ in single quotes is JavaScript's
. tests/lib.sh
. tests/guide/browser.sh

mkdir "$tmp/path"
build_with_few_tools() { PATH=$tmp/path docs/guide/build "$tmp/bare"; }
expect 'without pandoc, it says what to install' 2 'apt install pandoc' build_with_few_tools

for tool in pandoc chromium pdftotext; do
    have $tool || { skip 'the site and the PDF' "no $tool" && exit; }
done

check 'make guide' make BUILD="$BUILD" guide
cp "$log" "$tmp/built"
site=$(cd "$BUILD/guide" && pwd) || exit
expect 'every page in the reading order exists' 1 '^0$' grep -c 'Left out' "$tmp/built"

# dead_links FOLDER: prints each link between the site's pages that leads nowhere.
dead_links() (
    cd "$1" || exit
    grep -oE ' href="[^":]*"' -- *.html | sed -e 's/^\(.*\): href="#/\1: href="\1#/' -e 's/.*href="//' -e 's/"$//' |
        sort -u | while IFS='#' read -r file anchor; do
        [ -f "$file" ] && { [ -z "$anchor" ] || grep -Fq " id=\"$anchor\"" "$file"; } || echo "$file#$anchor"
    done
)
no_dead_links() { grep -q ' href="' "$1/index.html" && ! dead_links "$1" | grep .; }
check 'every link and anchor on the site leads somewhere' no_dead_links "$site"

pdftotext "$site/guide.pdf" "$tmp/pdf.txt"
check 'the PDF has the pages' grep -q 'Writing for the guide' "$tmp/pdf.txt"
check 'and the pictures' grep -q 'A block of 16 threads adds up' "$tmp/pdf.txt"
next_is_never_alone() { awk 'BEGIN { RS = "\f" } /^Next[:\n]/ { print "page " NR; found = 1 } END { exit found }' "$tmp/pdf.txt"; }
check 'no page of it opens with "Next"' next_is_never_alone

# sound PAGE...: prints what is wrong with any of them at a phone's width.
sound() {
    faults=0
    for page; do
        : >"$events"
        visit "$page" &&
            holds '$$(`img`).every(image => image.naturalWidth > 0) || `a picture is missing`' &&
            holds 'document.documentElement.scrollWidth <= innerWidth || `it is too wide`' &&
            ! grep -E '"(Log.entryAdded|Runtime.exceptionThrown|Runtime.consoleAPICalled)"' "$events" &&
            ! grep -E '"Network.requestWillBeSent".*"url":"(https?|wss?):' "$events" && continue
        echo "in $page"
        faults=1
    done
    return $faults
}

check 'Chromium starts' start_browser
window 360 light
check 'no page has a console error, a missing picture or a request to the network, or overflows a phone' \
    sound "$site"/*.html

for width in 390 1280; do
    window $width light
    visit "$site/index.html"
    check "at $width px, the first screen has the commands and a plot" \
        holds '/make step05[^]*make check/.test($(`pre`).textContent) && $(`main img`).getBoundingClientRect().bottom <= innerHeight'
done

at_step() { holds "\$('output').textContent.endsWith('($1 of 6)') && \$\$('.future').length == 6 - $1"; }
window 1280 dark
visit "$site/writing.html"
check 'the dark theme applies' holds 'parseInt(getComputedStyle(document.body).backgroundColor.slice(4)) < 64'
check 'code is highlighted' holds 'getComputedStyle($(`pre .co`)).color != getComputedStyle($(`pre`)).color'
check 'a picture starts whole' holds '$$(`.step`).length == 6 && $$(`.future`).length == 0'
holds '$$(`.controls button`)[1].click(), true'
check 'Next shows the first level' at_step 1
check 'and hides the last' holds 'getComputedStyle($$(`.step`)[5]).opacity < 0.2'
holds '$(`.stepper`).focus(), true'
press ArrowRight 39 && press ArrowRight 39 && press ArrowLeft 37
check 'the arrow keys move it' at_step 2
press Tab 9 && press Tab 9 && press Enter 13 '\r'
check 'so do Tab and Enter' at_step 3
press Escape 27
check 'Escape shows it whole again' holds '$$(`.future, .past`).length == 0'

. tests/guide/code.sh
. tests/guide/search.sh
. tests/guide/explorer.sh

call Emulation.setScriptExecutionDisabled '"value":true'
visit "$site/writing.html"
check 'with scripts off the still picture remains' \
    holds '!$(`.controls`) && $(`.stepper svg`).clientHeight > 200 && $$(`.step`).length == 6'
call Emulation.setScriptExecutionDisabled '"value":false'

# A sample, for what any page may hold, and to show that the checks above can fail.
. tests/guide/copy.sh
sed 's/ class="step"//' docs/pictures/tree.svg >plots/toy.svg
mkdir b && cp tests/guide/tree.cu b/
printf '# Sample\n\nFirst words.\n' >README.md
printf '# Part\ndocs/a.md\ndocs/b.md\n' >docs/guide/order
printf '# Second\n\n## A `sum`, twice\n' >docs/b.md
cat >docs/a.md <<'END'
# First `<T>` & co

[Timings](../plots/data/toy/dot.csv), [code](../tests/guide/tree.cu), [on](b.md#a-sum-twice),
[a folder with a page's name](../b/).

![A plot](../plots/toy.svg)

<details>
<summary>Answer</summary>

Folded words.

</details>

## Later

Last words, with `</script><b id="injected">` and a \\ in them.
END
for tool in pandoc rm mkdir cp ls mv mktemp cksum grep; do ln -s "$(command -v $tool)" "$tmp/path"; done
expect 'without Chromium, it says what to install' 2 'apt install chromium' build_with_few_tools
check 'and still makes the site' test -f "$tmp/bare/a.html"

site=$tmp/sample
check 'the sample builds' docs/guide/build "$site"
check 'its links work' no_dead_links "$site"
echo 'my notes' >"$site/notes.txt"
check 'the site is built again' docs/guide/build "$site"
check "and someone's own file in it stays" test -s "$site/notes.txt"
mkdir "$tmp/theirs" && echo 'my page' >"$tmp/theirs/index.html"
expect "someone's own site is not written over" 2 'did not write' docs/guide/build "$tmp/theirs"
check 'a linked CSV is on the site' grep -q 'Toy GPU' "$site/plots-data-toy-dot.csv.html"
pdf_text() { pdftotext "$site/guide.pdf" - | tr '\n\f' '  '; }
expect 'the PDF has an answer at the end of its chapter' 0 \
    'Answer A is at the end of the chapter.*Last words.*Answers.*Folded words.*Second' pdf_text
last_page=$(pdfinfo "$site/guide.pdf" | sed -n 's/^Pages: *//p')
expect 'and numbers its contents' 0 "^Second +$last_page\$" pdftotext -layout "$site/guide.pdf" -
visit "$site/a.html"
check 'Next leads to the next page' holds '$(`[rel=next]`).href.endsWith(`/b.html`) && !$(`[rel=prev]`)'
visit "$site/search.html?q=injected"
check "a page's own text stays text in the search" \
    holds '!$(`#injected`) && $(`#search-results p`).textContent.includes(`</script><b id=`)'

# spoilt NAME PATTERN HTML: a page with that in it is not sound.
spoilt() {
    { cat "$site/b.html" && echo "$3"; } >"$site/spoilt.html"
    expect "$1 would be caught" 1 "$2" sound "$site/spoilt.html"
}
spoilt 'a missing picture' 'picture is missing' '<img src="gone.svg">'
spoilt 'a script error' 'exceptionThrown' '<script>gone()</script>'
spoilt 'a page too wide' 'too wide' '<div style="width: 2000px">.</div>'
echo '<a href="a.html#gone">' >>"$site/b.html"
expect 'a dead anchor would be caught' 1 'a.html#gone' no_dead_links "$site"
stop_browser

# shellcheck shell=sh disable=SC2016,SC2154 # $ is JavaScript's; guide.full.sh sources this
# The site's search, from file://.

visit "$site/opening.html"
holds '$(`header input`).focus(), true'
call Input.insertText '"text":"Bank Conflict"'
send Input.dispatchKeyEvent '"type":"keyDown","key":"Enter","windowsVirtualKeyCode":13,"text":"\r"'
await Page.loadEventFired
check 'the box on any page leads to results, the best first' \
    holds '$(`#search-results a`).href.endsWith(`/glossary.html#bank-conflict`) && $$(`mark`).length > 2'

# finds QUERY JAVASCRIPT
finds() { visit "$site/search.html?q=$1" && holds "$2"; }
check 'code is searched' finds __shfl_down_sync '$$(`#search-results a`).some(a => a.href.includes(`steps-06`))'
check 'signs in a query are plain text' finds '*sum+%2B%3D+a[i]' '$$(`#search-results a`).some(a => a.href.includes(`steps-00`))'
check 'and so is HTML' finds '<img+src=x>(' '!$(`main img`) && $(`#search-status`).textContent.includes(`<img src=x>(`)'
check 'every word must be there' finds 'warp+zzzz' '$$(`#search-results li`).length == 0'
check "an exercise's answer is not found" holds 'SEARCH_INDEX.every(section => !/^solutions|hints/.test(section.url.split(`#`)[0]))'
leads_somewhere() {
    sed -n 's/^{url:"\([^"]*\)".*/<a href="\1">/p' "$site/search-index.js" >"$tmp/copied/all-found.html" &&
        [ -s "$tmp/copied/all-found.html" ] && no_dead_links "$tmp/copied"
}
cp -R "$site" "$tmp/copied"
check 'every result leads somewhere' leads_somewhere

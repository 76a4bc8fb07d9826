# shellcheck shell=sh disable=SC2016,SC2154 # $ is JavaScript's; guide.full.sh sources this
# Code on the site: whole kernels, diffs on a phone, and the folded answers.

# The page that a chapter's first link under the title leads to has all of kernel.cu, and no more.
shows_whole_kernel() {
    visit "$site/steps-${1#steps/}.html" && holds '$(`.sources a`).textContent == `kernel.cu`' &&
        call Runtime.evaluate '"expression":"document.querySelector(`.sources a`).pathname"' &&
        visit "$(field value)" &&
        holds "\$('.numbered').textContent.length == $(LC_ALL=C.UTF-8 wc -m <"$1/kernel.cu")" &&
        holds '$$(`.kw`).some(word => word.textContent == `__global__`)'
}
for kernel in steps/*/kernel.cu; do
    check "$kernel is one click from its chapter, whole and highlighted" shows_whole_kernel "${kernel%/*}"
done

window 390 light
visit "$site/steps-04-unrolled-warp.html"
check 'a diff is highlighted' holds 'getComputedStyle($(`.added .cf`)).color != getComputedStyle($(`.added`)).color'
check 'its changed lines fit a phone' holds '$$(`.diff`).length > 0 && $$(`.diff`).every(diff => diff.scrollWidth <= diff.clientWidth)'
check "a prediction's answer is hidden" holds '!$(`#predict-then-run ~ details pre`).checkVisibility()'
check 'until it is opened' holds '$(`#predict-then-run ~ details summary`).click(), $(`#predict-then-run ~ details pre`).checkVisibility()'

visit "$site/steps-09-no-fences.html"
check 'a long chapter lists its sections' holds '$$(`.sections a`).length == $$(`main h2`).length'
check 'a wide table keeps its speedups in view' holds '$$(`.table`).some(box => box.scrollWidth > box.clientWidth) &&
    $$(`th`).filter(cell => cell.textContent.startsWith(`speedup`)).every(cell => cell.getBoundingClientRect().right <= innerWidth)'
check 'a plot keeps most of its size' holds '$$(`main img`).every(plot => plot.width >= 0.65 * plot.naturalWidth)'
check 'no example breaks across lines' holds '$$(`p code`).every(code => code.getClientRects().length == 1)'

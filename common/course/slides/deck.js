// Turns the slides, and shows the speaker's notes. The address ends with the number of the slide.
const slides = [...document.querySelectorAll('section')];
const MOVES = {ArrowRight: 1, ArrowDown: 1, PageDown: 1, ' ': 1, ArrowLeft: -1, ArrowUp: -1, PageUp: -1, Home: -Infinity, End: Infinity};
let current = 0, speaker = null;

function show(index) {
    slides[current].classList.remove('current');
    current = Math.max(0, Math.min(slides.length - 1, index));
    slides[current].classList.add('current');
    history.replaceState(null, '', '#' + (current + 1));
    if (speaker && !speaker.closed)
        speaker.document.body.innerHTML = slides[current].querySelector('h1').outerHTML + slides[current].querySelector('aside').innerHTML;
}

function press(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key.toLowerCase() === 'n') document.body.classList.toggle('with-notes');
    if (event.key.toLowerCase() === 's' && (speaker = window.open('', 'notes', 'width=700,height=600')))
        speaker.onkeydown = press;
    show(current + (MOVES[event.key] || 0));
}

function fitWindow() {
    document.body.style.setProperty('--scale', Math.min(innerWidth / 1280, innerHeight / 720));
}

for (const body of document.querySelectorAll('.body')) {
    const frame = body.parentElement;
    const scale = Math.min(frame.clientWidth / body.scrollWidth, frame.clientHeight / body.offsetHeight);
    if (scale < 1) body.style.zoom = scale;
}
addEventListener('keydown', press);
addEventListener('resize', fitWindow);
addEventListener('hashchange', () => show(location.hash.slice(1) - 1 || 0));
fitWindow();
show(Math.max(location.hash.slice(1) - 1, 0) || 0);

#!/bin/sh
# The ways of docs/take-away.md to take a kernel, tried from outside the project.
. tests/lib.sh
example=$tmp/example project=$tmp/gpu-reductions
cp -R examples/library "$example"
answer='^dot product 32, running sums 1 3 6$'

unpack() { make -s BUILD="$tmp/dist" dist && tar -xzf "$tmp/dist/gpu-reductions.tar.gz" -C "$tmp"; }
check 'make dist packs the project' unpack

mkdir "$tmp/kernels"
cp -R "$project/steps/shared" "$project/steps/09-no-fences" "$project/steps/22-scan" "$tmp/kernels/"
copies="$tmp/kernels/09-no-fences/kernel.cu $tmp/kernels/22-scan/kernel.cu"
expect 'two copied steps make one program, in the simulator' 0 "$answer" \
    make -s BUILD="$BUILD" sim FILE="$example/main.c" MORE_FILES="$copies"
expect 'without nvcc, make install says what to do' 2 'No nvcc found' \
    make -C "$project" install NVCC=no-such-nvcc PREFIX="$tmp/none"

for tool in "$NVCC" cmake pkg-config git; do
    have "$tool" || { skip 'installing the library' "no $tool" && exit; }
done
arch=$(echo "${GPU:-sm_75}" | head -n 1)

# built_by NAME PROGRAM COMMAND...: with no GPU, the program must get as far as asking for one.
built_by() {
    how=$1 program=$2
    shift 2
    check "$how: it builds" "$@"
    if [ -n "$GPU" ]; then
        expect "$how: it is right" 0 "$answer" "$program"
    else
        expect "$how: it starts" 2 '^cudaMalloc.* failed: ' "$program"
    fi
}
with_cmake() { cmake -S "$example" -B "$@" && cmake --build "$1" -j "$(nproc)"; }
with_pkg_config() { eval "\"\$@\" $(pkg-config --cflags --libs reductions)"; }

# shellcheck disable=SC2086 # a list of files
built_by 'two copied steps' "$tmp/copied" \
    "$NVCC" -arch="$arch" -I"$tmp/kernels/shared" "$example/main.c" $copies -o "$tmp/copied"

check 'make install, from the archive' \
    make -C "$project" -j"$(nproc)" install NVCC="$NVCC" ARCH="$arch" PREFIX="$tmp/first place"
prefix="$tmp/moved here"
check 'the folder can be moved' mv "$tmp/first place" "$prefix"
export PKG_CONFIG_PATH="$prefix/lib/pkgconfig"
built_by pkg-config "$tmp/linked" \
    with_pkg_config "${CC:-cc}" -std=c11 -Wall -Wextra -Werror "$example/main.c" -o "$tmp/linked"
check 'it can go into a shared library' \
    with_pkg_config "${CC:-cc}" -shared -fPIC -Wl,--no-undefined "$example/main.c" -o "$tmp/linked.so"
built_by find_package "$tmp/found/example" with_cmake "$tmp/found" -DCMAKE_PREFIX_PATH="$prefix"

# Every file has been compiled once by now, so this repository lists only the two that are called.
commit() (
    cd "$project" && sed -i -n '/^09-/p; /^22-scan.kernel/p' steps/shared/sources && git init -q -b main &&
        git add . && git -c user.name=test -c user.email=test@example.invalid commit -q -m 'The project'
)
check 'the project becomes a git repository' commit
# shellcheck disable=SC2016 # a fence of Markdown
sed -n '/^```cmake$/,/^```$/p' docs/take-away.md | sed -n '/3\.24/,/^target_link/p' |
    sed "s|GIT_REPOSITORY .*|GIT_REPOSITORY file://$project|" >"$example/CMakeLists.txt"
built_by 'FetchContent, from a git URL' "$tmp/fetched/example" \
    with_cmake "$tmp/fetched" -DCMAKE_CUDA_ARCHITECTURES="${arch#sm_}" -DCMAKE_CUDA_COMPILER="$(command -v "$NVCC")"

# shellcheck shell=sh disable=SC2154 # course.full.sh sources this
# Each platform's download, with its gradebook, and archives that are past the limits.

# packed ARCHIVE: packs the class's folder, and empties it.
packed() { (cd "$class" && zip -qry "$1" .) && rm -r "$class"; }
rows() { tail -n +2 "$grades/grades.csv" | paste -s -d '|' -; }
graded() { grade EXERCISES=01 SUBMISSIONS="$tmp/download [1].zip" "$@" >"$tmp/said" && rm "$tmp/download [1].zip" && rows; }
said() { grep -E "$1" "$tmp/said" || ! cat "$tmp/said"; }
right() { solution 01 | submit "$1"; }
wrong() { cat exercises/01-*/start.cu | submit "$1" && echo '// tried' >>"$class/$1"; }

downloads() {
    expect 'make submit wants some work' 2 'nothing to hand in' sh -c 'rm exercises/01-tail/kernel.cu && make -s submit'
    solution 01 >exercises/01-tail/kernel.cu
    expect 'make submit checks an answer' 0 '^ex01.cu +passed' make -s submit NVCC="$NVCC" ARCH=
    expect 'and packs it under its name' 0 '^ex01.cu$' unzip -Z1 build/submission.zip
    submitted() { make -s submit NVCC="$NVCC" ARCH= BUILD=build >"$tmp/said" && { grep 'It includes' "$tmp/said" || echo none; }; }
    solution 01 | sed 's|"step.h"|"mine.cuh"|' >exercises/01-tail/kernel.cu
    echo '#include "step.h"' >exercises/01-tail/mine.cuh
    expect 'it warns of a header that the grader will not have' 0 'includes mine.cuh' submitted
    { echo '#include "../../steps/shared/entries.cuh"' && solution 01; } >exercises/01-tail/kernel.cu && rm exercises/01-tail/mine.cuh
    expect 'and of no other' 0 '^none$' submitted

    right onestudent_11_901_ex01.cu
    wrong onestudent_11_1002_ex01_old.cu
    submit onestudent_LATE_12_903_submission.zip <build/submission.zip
    echo '<p>Sorry</p>' | submit threestudent_13_text.html
    right visitor_99_905_kernel.cu
    packed "$tmp/download [1].zip"
    printf '%s\r\n' 'Student,ID,SIS User ID,Section,Lab 0 (554),Lab 1 (555),Current Score' '    Points Possible,,,,5.00,10.00,(read only)' \
        '"One, Student",11,007,A,5.00,,50' '"One, Student",12,008,A,,,' '"Three, Student",13,009,A,,,' '"Four, Student",14,010,A,,,' >"$tmp/book.csv"
    expect 'with two assignments, the column must be named' 2 '^    Lab 0 \(554\)$' graded GRADEBOOK="$tmp/book.csv"
    expect 'Canvas: a row per student, and the most exact name' 0 \
        '^onestudent_11,10,10\|onestudent_12,10,10\|threestudent_13,0,0\|visitor_99,10,10$' graded GRADEBOOK="$tmp/book.csv" COLUMN='Lab 1'
    sed '3s/,,50/,10,50/; 4s/,,,/,,10,/; 5s/,,,/,,0,/' "$tmp/book.csv" >"$tmp/want"
    check 'its gradebook gets the marks, and no other change' cmp "$tmp/want" "$grades/import.csv"
    for line in '^Handed in nothing: Four, Student' '^visitor_99 matches nobody' '^onestudent_12: .* late' '^threestudent_13: .*text.html'; do
        check "the instructor hears: $line" said "$line"
    done

    right 'Lab 1/Zoë One_21_assignsubmission_file_/ex1.cu'
    echo hello | submit 'Lab 1/Zoë One_21_assignsubmission_onlinetext_/onlinetext.html'
    wrong 'Lab 1/Zoë One_22_assignsubmission_file/ex01.cu'
    right 'Lab 1/Student Three_23_assignsubmission_file_ex01.cu'
    packed "$tmp/download [1].zip"
    printf '%s\n' 'Identifier,"Full name",Grade,"Maximum Grade","Last modified (grade)"' 'Participant 21,Zoë One,,100.00,-' \
        'Participant 22,Zoë One,,100.00,-' 'Participant 23,Student Three,4.00,100.00,-' >"$tmp/book.csv"
    expect 'Moodle: folders and flat files, in a folder' 0 \
        '^Student Three_23,10,10\|Zoë One_21,10,10\|Zoë One_22,0,0$' graded GRADEBOOK="$tmp/book.csv" REPLACE=1
    expect 'its worksheet gets the marks' 0 '^Grade 10 0 10$' sh -c "cut -d , -f 3 '$grades/import.csv' | xargs"
    check 'another maximum is pointed out' said 'out of 100, but these marks are out of 10'
    check 'and so is a mark that is replaced' said '^10 replaces 4.00: Participant 23'

    right 'Group 1_22_assignsubmission_file/ex01.cu'
    wrong 'Group 2_21_assignsubmission_file/ex01.cu'
    packed "$tmp/download [1].zip"
    printf '%s\n' 'Identifier,Full name,Group,Grade,Maximum Grade,Last modified (grade)' 'Participant 21,One,Group 1,,10,-' \
        'Participant 22,Two,Group 2,,10,-' 'Participant 23,Three,Group 1,,10,-' 'Participant 24,Four,Group 1,4.00,10,-' >"$tmp/book.csv"
    check "Moodle: groups, whose numbers are students' numbers too" graded GRADEBOOK="$tmp/book.csv"
    expect 'each member gets the marks, unless the cell is in use' 0 '^Grade 10 0 10 4.00$' sh -c "cut -d , -f 4 '$grades/import.csv' | xargs"

    wrong Lab_1_s_one_attempt_2026-01-02-09-00-00_ex01.cu
    right Lab_1_s_one_attempt_2026-01-03-08-00-00_ex01.cu
    echo 'Rar!' | submit Lab_1_s_one_attempt_2026-01-04-08-00-00_ex01.rar
    echo 'Name: Student One (s_one)' | submit Lab_1_s_one_attempt_2026-01-03-08-00-00.txt
    echo 'Name: Student Two (s_two)' | submit Lab_1_s_two_attempt_2026-01-03-08-00-00.txt
    packed "$tmp/download [1].zip"
    book() { printf '"%s"\t"%s"\t"%s"\t"%s"\t"%s"\n' 'Last Name' 'First Name' Username 'Total [Total Pts: up to 10 Score] |1' \
        'Lab_1 [Total Pts: 10 Score] |2' One Student s_one '' "$1" Two Student s_two '' "$2" | iconv -t UTF-16; }
    book 'Needs Grading' '' >"$tmp/book.xls" && book 10 0 >"$tmp/want"
    expect 'Blackboard: the latest attempt that can be read' 0 '^s_one,10,10\|s_two,0,0$' graded GRADEBOOK="$tmp/book.xls"
    check 'a later one is pointed out' said '^s_one: .* The latest has ex01.rar'
    check 'its gradebook stays UTF-16, with tabs and quotes' cmp "$tmp/want" "$grades/import.txt"

    right assignment_5_export/submission_71/ex01.cu
    printf '%s\n' --- submission_71: '  :submitters:' '  - :name: Student One' "    :sid: '007'" '    :email: one@example.org' \
        "  - :name: 'Student O''Two'" '    :sid:' '    :email: two@example.org' '  :history:' '  - :submitters:' '    - :name: Nobody' |
        submit assignment_5_export/submission_metadata.yml
    printf '%s\n' 'Student,ID,SIS User ID,SIS Login ID,Lab 1 (555)' One,11,7,one, Two,7,8,Two@example.org, >"$tmp/book.csv"
    check 'Gradescope: an unpacked export is graded' grade EXERCISES=01 GRADEBOOK="$tmp/book.csv"
    expect 'each member of a group has a row' 0 "^Student One_007,10,10\|Student O'Two_two@example.org,10,10$" rows
    expect 'and is found by number or by address' 0 '^10 10$' sh -c "tail -n +2 '$grades/import.csv' | cut -d , -f 5 | xargs"
    rm -r "$class"
}

archives() {
    right ex01.cu && packed "$tmp/1.zip"
    for depth in 2 3 4; do submit inner.zip <"$tmp/$((depth - 1)).zip" && packed "$tmp/$depth.zip"; done
    mkdir "$class" && ln -s "$PWD"/solutions/01-*/kernel.cu "$class/ex01.cu" && packed "$tmp/link.zip"
    echo text | submit xx/xx/xx/xx/xx/xx/escaped && packed "$tmp/escape.zip"
    right ex01.cu && tar -C "$class" -czf "$tmp/work.tar.gz" ex01.cu && (cd "$class" && zip -qP secret "$tmp/locked.zip" ex01.cu)
    rm -r "$class"
    submit three/work.zip <"$tmp/3.zip"
    submit four/work.zip <"$tmp/4.zip"
    submit link/work.zip <"$tmp/link.zip"
    submit locked/work.zip <"$tmp/locked.zip"
    submit tar/work.tar.gz <"$tmp/work.tar.gz"
    submit tar-again/work.tar-1.gz <"$tmp/work.tar.gz"
    gzip -d <"$tmp/work.tar.gz" | submit tar-plain/work.tar
    head -c 200 "$tmp/work.tar.gz" | submit tar-short/work.tgz
    sed 's|xx/|../|g' "$tmp/escape.zip" | submit escape/work.zip
    head -c 100 "$tmp/1.zip" | submit cut/work.zip
    head -c 201M /dev/zero | zip -q1 | submit bomb/work.zip
    packed "$tmp/download [1].zip"
    expect 'archives are opened within the limits' 0 \
        '^bomb,0,0\|cut,0,0\|escape,0,0\|four,0,0\|link,0,0\|locked,0,0\|tar,10,10\|tar-again,10,10\|tar-plain,10,10\|tar-short,0,0\|three,10,10$' graded
    for line in '^bomb: .*more than 200 MB' '^cut: .*damaged' '^locked: .*password' '^four: .*inside 3 others' \
        '^tar-short: .*damaged'; do
        check "the instructor hears: $line" said "$line"
    done
    check 'nothing is written outside the scratch folder' test -z "$(find "$tmp" -name escaped)"
    expect 'a download that is no archive is refused' 2 'is no archive' grade SUBMISSIONS=Makefile
}

if have zip && have unzip; then downloads && archives; else skip 'downloads' 'it takes zip and unzip'; fi

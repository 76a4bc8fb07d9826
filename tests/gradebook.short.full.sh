#!/bin/sh
# The program that fills in a gradebook: files as a spreadsheet saves them again, groups, and cells
# that are in use.
. tests/lib.sh
make -s BUILD="$BUILD" "$BUILD/course/gradebook" || exit

printf '%s\t%s\t%s\n' 7.5 a_jos_b canvas:12345 9 two moodle:21 3 'Student Three' 'folder:Student Three' >"$tmp/totals"

# filled TEXT [COLUMN [keep|replace]], where TEXT has printf's escapes.
filled() {
    printf '%b' "$1" >"$tmp/book" &&
        "$BUILD/course/gradebook" book "$tmp/book" "${2:-}" "$tmp/totals" 10 "$tmp/filled" "${3:-keep}"
}
becomes() { filled "$1" "${3:-}" && printf '%b' "$2" | cmp - "$tmp/filled"; }

head='Student,ID,Lab 1 (5)'
check 'a BOM and CRLF stay' becomes "\0357\0273\0277$head\r\nA,12345,\r\n" "\0357\0273\0277$head\r\nA,12345,7.5\r\n"
check 'semicolons bring a decimal comma' becomes 'Student;ID;Lab 1 (5)\nA, B;12345;\n' 'Student;ID;Lab 1 (5)\nA, B;12345;7,5\n'
check 'a title goes, and a short row is made longer' becomes "sep=,\nMarks,,\n\n$head\n,,\nA,12345" "$head\n,,\nA,12345,7.5"
check 'a Windows code page, and a cell of two lines, stay' becomes "$head\n\"Jos\0351\n\"\"J\"\"\",12345,\n" "$head\n\"Jos\0351\n\"\"J\"\"\",12345,7.5\n"
for id in 12345.0 12345.00 '"12,345"' 012345 "'12345" '="12345"' ' 12345 '; do
    case $id in \"*) plain='"12345"' ;; *) plain=12345 ;; esac
    check "the ID $id matches, and is put right" becomes "$head\nA,$id,\nB,123450,\n" "$head\nA,$plain,7.5\nB,123450,\n"
done
check "a folder matches its student's name" becomes "$head\n\"Three, Student\",1,\n" "$head\n\"Three, Student\",1,3\n"
expect 'but not a name that two students have' 0 'Three matches several rows' filled "$head\nStudent Three,1,\nStudent Three,2,\n"
expect 'a rounded ID is pointed out' 0 'Line 2 .* has rounded' filled "$head\nA,1.23E+04,\n"
check 'Moodle in another language' becomes 'ID,Bewertung,Geändert (Bewertung)\nTeilnehmer/in21,,-\n' \
    'ID,Bewertung,Geändert (Bewertung)\nTeilnehmer/in21,9,-\n'

two='ID,Lab 10 (6),Lab 1 (5)\n12345,,'
expect 'two empty columns are a question' 2 '^    Lab 1 \(5\)$' filled "$two\n"
check 'which COLUMN answers' becomes "$two\n" "${two}7.5\n" 'lab 1'
expect 'so are two of which one has marks' 2 '^    Lab 10 \(6\)$' filled "${two}8\n"
expect 'a quote that is never closed is refused' 2 'book:2: a quote' filled "$head\n\"A,12345,\n"
expect 'so is a spreadsheet' 2 'save it as CSV' filled 'PK\03\04\0\0'
expect 'and a file with no header' 2 'has no header' filled 'a,b\n1,2\n'

for old in EX 8.00 0 '"10,50"' 'In Progress'; do
    check "a cell with $old is kept" becomes "$head\nA,12345,$old\n" "$head\nA,12345,$old\n"
done
expect 'and is listed' 0 '^7,5 does not replace 10,50 without REPLACE=1: A / 12345' filled 'Student;ID;Lab 1 (5)\nA;12345;10,50\n'
expect 'and is listed when it is replaced' 0 '^7.5 replaces EX: A ' filled "$head\nA,12345,EX\n" '' replace
check 'by the new marks' grep -x 'A,12345,7.5' "$tmp/filled"

# The work of groups, under the keys that layouts.awk makes of a download's names.
groups() { printf '%s\n' "$@" | awk -f common/course/layouts.awk | awk -F / '{ print NR "\t" $3 "\t" $2 }' >"$tmp/totals"; }
marks_in() { filled "$2" >"$tmp/said" && cut -d , -f "$1" "$tmp/filled" | tail -n +2 | sed 's/^$/-/' | xargs; }
moodle='Identifier,Full name,Group,Grade,Last modified (grade)\nParticipant 1,Ann'
groups 'd/R&amp;D 1_2_assignsubmission_file' 'd/R&amp;D 11_1_assignsubmission_file_' 'd/Default group_assignsubmission_file'
expect "Moodle: a group's marks go to its members" 0 '^1 2 1 3 -$' marks_in 4 \
    "$moodle,R&D_1,,\nParticipant 2,Bo,R&D 11,,\nParticipant 3,Cy,R&D_1,,\nParticipant 4,Di,Default group,,\nParticipant 5,Ed,Idle,,\n"
expect 'in any language' 0 '^1 2$' marks_in 4 'ID,Name,Gruppe,Bewertung,Geändert (Bewertung)\nTN 1,Ann,R&D 1,,\nTN 2,Bo,R&D 11,,\n'
expect 'and to nobody if the gradebook has no such group' 0 '^- -$' marks_in 4 "$moodle,,,\nParticipant 2,Bo,,,\n"
check 'which the instructor hears' grep '11_1 may be a group, but the gradebook has none' "$tmp/said"
groups f/teamred_1_900_ex01.cu
expect "Canvas: a group's file names one member" 0 '^1 -$' marks_in 3 "$head\nAnn,1,\nBo,2,\n"
check 'which the instructor hears' grep '^teamred_1 may be a group, .* do not say who is in it' "$tmp/said"
expect 'a column Group names the others' 0 '^1 1 -$' marks_in 3 "$head,Group\nAnn,1,,Team Red\nBo,2,,Team Red\nCy,3,,Blue\n"
groups f/Lab_1_Team-Red_attempt_2026-01-02-09-00-00_ex01.cu
expect "Blackboard: a group's work matches nobody" 0 'Team-Red matches nobody.* in a column Group' filled 'Username,Lab 1 |5\nann,\n'
expect 'a row with a group and no student takes no marks' 0 'Team-Red matches nobody' filled 'Username,Group,Lab 1 |5\n,Team Red,\n'

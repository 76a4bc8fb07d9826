#!/bin/sh
# The program that fills in a gradebook: files as a spreadsheet saves them again, groups, and cells
# that are in use.
. tests/lib.sh
make -s BUILD="$BUILD" "$BUILD/course/gradebook" || exit

printf '%s\t%s\t%s\n' 7.5 one canvas:12345 9 two moodle:21 3 'Student Three' 'folder:Student Three' >"$tmp/totals"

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
expect 'a quote that is never closed is refused' 2 'book:2: a quote' filled "$head\n\"A,12345,\n"
expect 'so is a spreadsheet' 2 'save it as CSV' filled 'PK\03\04\0\0'
expect 'and a file with no header' 2 'has no header' filled 'a,b\n1,2\n'

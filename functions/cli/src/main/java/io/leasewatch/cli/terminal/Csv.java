package io.leasewatch.cli.terminal;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.csv.CSVFormat;

/** CSV in which no cell is a formula, and every record is one line. */
public final class Csv {
    /** Where a spreadsheet may begin a formula: at the start, or after a semicolon where that is the separator. */
    private static final Pattern FORMULA =
            Pattern.compile("(?<=^|;)(?=[\\s\\p{Z}\"]*[-=+@\\uFF0D\\uFF1D\\uFF0B\\uFF20])");

    private Csv() {}

    public static void print(Stream<String> cells, PrintWriter out) {
        try {
            CSVFormat.RFC4180.printRecord(
                    out,
                    cells.map(cell -> FORMULA.matcher(Text.clean(cell)).replaceAll("'"))
                            .toArray());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}

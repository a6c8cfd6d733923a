package io.leasewatch.cli.report;

import io.leasewatch.cli.terminal.Screen;
import io.leasewatch.cli.terminal.Text;
import io.leasewatch.core.audit.Report;

/** The ways to write a report. */
public enum Format {
    TABLE,
    JSON,
    CSV,
    HTML;

    public void write(Report report, Screen screen) {
        switch (this) {
            case TABLE -> new AuditTable(report, screen).print(Grouping.SERVICE);
            case JSON -> screen.writer().println(Text.json(report));
            case CSV -> AuditCsv.write(report, screen.writer());
            case HTML -> AuditPage.write(report, screen.writer());
        }
    }

    public static void writeTable(Report report, Grouping grouping, Screen screen) {
        new AuditTable(report, screen).print(grouping);
    }

    /** Only what a long table ends with. */
    public static void writeSummary(Report report, Screen screen) {
        new AuditTable(report, screen).printSummary();
    }
}

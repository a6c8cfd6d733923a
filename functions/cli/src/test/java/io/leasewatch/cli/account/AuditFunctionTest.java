package io.leasewatch.cli.account;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.leasewatch.cli.report.Reports;
import io.leasewatch.core.audit.Pages;
import io.leasewatch.core.audit.Report;
import io.leasewatch.core.audit.TaskReport;
import io.leasewatch.core.text.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AuditFunctionTest {
    @Test
    void followsEveryPageAndLosesNoTask() {
        Report whole = Reports.of(IntStream.range(0, 50)
                .mapToObj(i -> i % 7 == 0 ? Reports.expiring("api", "t" + i, 60 - i) : Reports.fresh("web", "t" + i))
                .toArray(TaskReport[]::new));
        List<JsonNode> requests = new ArrayList<>();
        var function = new AuditFunction(
                text -> {
                    JsonNode request = Json.tree(text).orElseThrow();
                    requests.add(request);
                    return Json.write(Pages.page(whole, request.path("after").textValue(), 8000));
                },
                List.of("prod"));

        assertThat(function.audit()).isEqualTo(whole);
        assertThat(requests)
                .hasSizeGreaterThan(3)
                .allMatch(request -> request.path("clusters").toString().equals("[\"prod\"]"));
    }

    @Test
    void stopsIfThePagesGoRoundInACircle() {
        String page = Json.write(Pages.page(Reports.of(Reports.fresh("a", "1"), Reports.fresh("a", "2")), null, 1));

        assertThatThrownBy(() -> new AuditFunction(request -> page, List.of()).audit())
                .hasMessageContaining("do not advance");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "null|not a report",
                "<html>|not a report",
                "{\"schema\":1}|not a report",
                "{\"schema\":2}|schema 2"
            })
    void refusesWhatIsNotAReportOfThisSchema(String reply, String message) {
        assertThatThrownBy(() -> new AuditFunction(request -> reply, List.of()).audit())
                .hasMessageContaining(message);
    }
}

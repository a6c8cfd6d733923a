package io.leasewatch.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.leasewatch.core.UserError;
import io.leasewatch.core.text.Json;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import picocli.CommandLine;

/** One run of an offline command, as the root command would run it. */
public record Run(int status, String out, String err) {
    public static Run of(Object command, String... arguments) {
        var out = new StringWriter();
        var err = new StringWriter();
        int status = new CommandLine(command)
                .setOut(new PrintWriter(out))
                .setErr(new PrintWriter(err))
                .setExecutionExceptionHandler((failure, line, parsed) -> {
                    assertThat(failure).isInstanceOf(UserError.class);
                    err.write(failure.getMessage());
                    return 2;
                })
                .execute(arguments);
        return new Run(status, out.toString(), err.toString());
    }

    public JsonNode json() throws IOException {
        assertThat(status).as(err).isZero();
        return Json.MAPPER.readTree(out);
    }
}

package io.leasewatch.sandbox.lambda;

import com.amazonaws.services.lambda.runtime.Context;
import com.amazonaws.services.lambda.runtime.RequestStreamHandler;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.Semaphore;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A handler that does what its event says, and otherwise logs the event. */
public final class Puppet implements RequestStreamHandler {
    @Override
    public void handleRequest(InputStream in, OutputStream out, Context context) throws IOException {
        String event = new String(in.readAllBytes(), StandardCharsets.UTF_8);
        System.out.println(event);
        String result = "{\"pid\": %d, \"table\": \"%s\"}"
                .formatted(ProcessHandle.current().pid(), System.getenv("LEASEWATCH_TABLE"));
        Matcher poison = Pattern.compile("\"messageId\":\"([^\"]+)\"[^{]*\"body\":\"poison\"")
                .matcher(event);
        if (poison.find()) {
            result = "{\"batchItemFailures\": [{\"itemIdentifier\": \"" + poison.group(1) + "\"}]}";
        } else if (event.equals("\"throw\"")) {
            throw new IllegalStateException("asked to");
        } else if (event.equals("\"hang\"")) {
            new Semaphore(0).acquireUninterruptibly();
        } else if (event.equals("\"huge\"")) {
            result = "\"" + "x".repeat(7_000_000) + "\"";
        }
        out.write(result.getBytes(StandardCharsets.UTF_8));
    }
}

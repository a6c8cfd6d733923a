package io.leasewatch.lambda;

import com.amazonaws.services.lambda.runtime.Context;
import com.amazonaws.services.lambda.runtime.RequestStreamHandler;
import io.leasewatch.core.text.Json;
import io.micronaut.context.BeanContext;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;

/**
 * Joins Lambda to a function. It uses Micronaut's bare bean context: the application context would cost half a second
 * of each cold start, and probes for a cloud that we know we are in.
 */
abstract class Handler implements RequestStreamHandler {
    private final Invocable function;

    Handler(Class<? extends Invocable> type) {
        this.function = BeanContext.run().getBean(type);
    }

    @Override
    public final void handleRequest(InputStream input, OutputStream output, Context context) throws IOException {
        String text = new String(input.readAllBytes(), StandardCharsets.UTF_8);
        Json.MAPPER.writeValue(
                output, function.invoke(Json.tree(text).orElseGet(Json.MAPPER::createObjectNode), context));
    }
}

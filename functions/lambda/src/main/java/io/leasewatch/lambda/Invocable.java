package io.leasewatch.lambda;

import com.amazonaws.services.lambda.runtime.Context;
import com.fasterxml.jackson.databind.JsonNode;

/** One function's work. What it returns is written as JSON. */
interface Invocable {
    Object invoke(JsonNode input, Context context);
}

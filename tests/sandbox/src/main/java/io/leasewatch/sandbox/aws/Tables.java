package io.leasewatch.sandbox.aws;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.leasewatch.sandbox.Json;
import io.leasewatch.sandbox.iam.Access;
import io.leasewatch.sandbox.iam.Rights;
import io.leasewatch.sandbox.iam.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * DynamoDB for calls that name one table by its ARN, which moto does not take. A caller from another account needs the
 * table's resource policy as well as its own rights, and a table under AWS's managed key is closed to it.
 */
public final class Tables implements Handler {
    /** Every account of the sandbox is in it. */
    public static final String ORGANIZATION = "o-sandbox0000";

    private final Gateway gateway;
    private final Handler moto;
    private final Map<String, JsonNode> created = new ConcurrentHashMap<>();

    Tables(Gateway gateway, Handler moto) {
        this.gateway = gateway;
        this.moto = moto;
    }

    /** Notes the resolved properties of an {@code AWS::DynamoDB::Table}. */
    public void created(String name, JsonNode properties) {
        created.put(name, properties);
    }

    @Override
    public Reply handle(Request request) {
        JsonNode batch = request.input().path("RequestItems");
        String arn = batch.size() == 1 ? batch.fieldNames().next() : request.text("TableName");
        if (!arn.startsWith("arn:")) {
            return moto.handle(request);
        }
        String[] parts = arn.split(":", -1);
        String name = parts[5].substring("table/".length());
        var place = new Place(parts[4], parts[3]);
        if (!place.region().equals(request.place().region())) {
            throw new AwsError("ValidationException", "Invalid AWS region in the table's ARN");
        }
        Gateway owner = gateway.at(place)
                .orElseThrow(() -> new AwsError("ResourceNotFoundException", "Requested resource not found"));
        for (Access access : Needs.of(request)) {
            if (!place.account().equals(request.caller().account())
                    && !owner.tables().admits(name, request.caller(), access)) {
                throw AwsError.denied(request, access);
            }
        }
        Reply reply = moto.handle(Request.of(
                Caller.user("sandbox", place.account()),
                place.region(),
                request.name(),
                Json.parse(request.input().toString().replace(arn, name))));
        return new Reply(reply.status(), reply.headers(), reply.body().replace('"' + name + '"', '"' + arn + '"'));
    }

    private boolean admits(String table, Caller caller, Access access) {
        JsonNode properties = created.getOrDefault(table, Json.object());
        List<Statement> statements = new ArrayList<>();
        for (JsonNode written : properties.at("/ResourcePolicy/PolicyDocument/Statement")) {
            var statement =
                    (ObjectNode) Json.parse(written.toString().replace("${aws:PrincipalAccount}", caller.account()));
            if (!statement.remove("Principal").equals(Json.object("AWS", "*"))) {
                throw new IllegalArgumentException(
                        "The sandbox can't evaluate a named Principal in the policy of " + table);
            }
            statements.add(new Statement(table, "ResourcePolicy", statements.size(), statement));
        }
        return !properties.at("/SSESpecification/SSEEnabled").asBoolean()
                && new Rights(statements)
                        .allows(access.with("aws:PrincipalAccount", caller.account())
                                .with("aws:PrincipalOrgID", ORGANIZATION));
    }
}

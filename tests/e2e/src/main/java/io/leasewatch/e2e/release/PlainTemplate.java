package io.leasewatch.e2e.release;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.leasewatch.sandbox.Json;
import java.util.Map;

/** Makes a translated template fit for any account and Region, as a StackSet needs it. */
final class PlainTemplate {
    /** The roles that log in to Vault. */
    private static final Map<String, String> NAMED_ROLES =
            Map.of("SweepRole", "sweep", "AuditRole", "audit", "PulseRole", "pulse");

    private PlainTemplate() {}

    /** @param jarKey where the jar is in each Region's bucket */
    static JsonNode of(JsonNode translated, String jarKey) {
        ObjectNode template = translated.deepCopy();
        template.withObject("/Parameters")
                .set(
                        "ReleaseBucketPrefix",
                        Json.object(
                                "Type", "String",
                                "AllowedPattern", "^[a-z0-9][a-z0-9-]{1,46}$",
                                "Description",
                                        "The release is in the bucket PREFIX-REGION, since Lambda takes code only from its own Region."));
        for (JsonNode resource : template.path("Resources")) {
            if (resource.path("Type").asText().equals("AWS::Lambda::Function")) {
                resource.withObject("/Properties")
                        .set(
                                "Code",
                                Json.object("S3Bucket", sub("${ReleaseBucketPrefix}-${AWS::Region}"), "S3Key", jarKey));
            }
        }
        if (NAMED_ROLES.keySet().stream().allMatch(template.path("Resources")::has)) {
            nameRoles(template);
        }
        return template;
    }

    /** This is not in the SAM template, where it would make every deployment need CAPABILITY_NAMED_IAM. */
    private static void nameRoles(ObjectNode template) {
        template.withObject("/Parameters")
                .set(
                        "RoleNamePrefix",
                        Json.object(
                                "Type", "String",
                                "Default", "",
                                "AllowedPattern", "^[A-Za-z0-9_-]{0,40}$",
                                "Description",
                                        "Names the roles that log in to Vault PREFIX-sweep-REGION, PREFIX-audit-REGION and PREFIX-pulse-REGION. Leave it empty for generated names."));
        template.withObject("/Conditions").set("NamesRoles", Json.parse("""
                {"Fn::Not": [{"Fn::Equals": [{"Ref": "RoleNamePrefix"}, ""]}]}"""));
        NAMED_ROLES.forEach((role, word) -> template.withObject("/Resources/" + role + "/Properties")
                .putObject("RoleName")
                .putArray("Fn::If")
                .add("NamesRoles")
                .add(sub("${RoleNamePrefix}-" + word + "-${AWS::Region}"))
                .add(Json.object("Ref", "AWS::NoValue")));
    }

    private static JsonNode sub(String text) {
        return Json.object("Fn::Sub", text);
    }
}

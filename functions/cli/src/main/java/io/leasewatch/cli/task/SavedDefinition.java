package io.leasewatch.cli.task;

import com.fasterxml.jackson.databind.JsonNode;
import io.leasewatch.core.UserError;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One task definition in a file, which may be a plain one, a CloudFormation template or a Terraform plan.
 *
 * @param resource its name in a template or a plan; empty in a plain file
 * @param variants none if its containers are not known yet; two if it has conditions, with all true and all false
 * @param intrinsics those of the first variant, if it is from CloudFormation
 */
public record SavedDefinition(
        String resource, List<JsonNode> variants, @Nullable Intrinsics intrinsics) {
    /** A file that is named for YAML is read as that, and so is a template in YAML under any name but JSON's. */
    public static Stream<SavedDefinition> allIn(Path file) {
        byte[] bytes = JsonFiles.bytes(file);
        if (isYaml(file)) {
            return in(YamlFiles.read(bytes));
        }
        Optional<TerraformPlan> plan;
        try {
            plan = JsonFiles.stream(bytes, TerraformPlan::read);
        } catch (UserError notJson) {
            boolean mayBeYaml = !file.toString().endsWith(".json")
                    && new String(bytes, StandardCharsets.UTF_8)
                            .lines()
                            .anyMatch(line -> line.startsWith("Resources:"));
            if (mayBeYaml) {
                return in(YamlFiles.read(bytes));
            }
            throw notJson;
        }
        return plan.map(TerraformPlan::definitions).orElseGet(() -> in(JsonFiles.read(bytes)));
    }

    private static Stream<SavedDefinition> in(JsonNode json) {
        return CloudFormation.isTemplate(json)
                ? CloudFormation.definitions(json).stream()
                : Stream.of(new SavedDefinition("", List.of(json), null));
    }

    public static boolean isYaml(Path file) {
        return file.toString().matches("(?is).*\\.ya?ml");
    }

    public TaskDocument read(int variant) {
        return TaskDocument.of(variants.get(variant), !resource.isEmpty());
    }
}

import { Field, Input, Select, sentence } from "@/ui";
import styles from "./Charts.module.css";
import { ColumnsPicker } from "./ColumnsPicker";
import type { Dataset } from "./data";
import { colorsOf, type Picture, valueOf } from "./draw";
import type { ChartKind, Option, Role, Setting } from "./kind";
import { FAMILIES, kindOf } from "./kinds";
import { PALETTES } from "./look";
import { type ChartSpec, newChart, offeredFor } from "./spec";

interface Props {
  kind: ChartKind;
  spec: ChartSpec;
  data: Dataset;
  picture?: Picture;
  onChange: (spec: ChartSpec) => void;
}

export function ChartForm(props: Props) {
  const { kind, spec, data, picture, onChange } = props;
  const matters = ({ needs }: Setting) =>
    !needs ||
    data.columns.some(
      ({ name, kind: own }) => spec.columns[needs[0]]?.includes(name) && own === (needs[1] ?? own),
    );
  const axisName = (key: string) => {
    const axes = [picture?.option[key] ?? []].flat() as Option[];
    return axes.length <= 2 ? (axes[0]?.name as string | undefined) : undefined;
  };
  const titles = [
    ["title", "Title", picture?.title ?? kind.label],
    ["xTitle", "Horizontal axis", axisName("xAxis")],
    ["yTitle", "Vertical axis", axisName("yAxis")],
  ] as const;
  return (
    <>
      <Field label="Type">
        <Select
          value={kind.type}
          onChange={(event) => onChange(newChart(kindOf(event.target.value) ?? kind, data, spec))}
        >
          {Object.entries(FAMILIES).map(([family, kinds]) => (
            <optgroup key={family} label={family}>
              {kinds.map(({ type, label }) => (
                <option key={type} value={type}>
                  {label}
                </option>
              ))}
            </optgroup>
          ))}
        </Select>
      </Field>
      {kind.roles.map((role) => (
        <RoleField key={role.key} role={role} {...props} />
      ))}
      {kind.settings?.filter(matters).map((setting) => (
        <SettingField key={setting.key} setting={setting} {...props} />
      ))}
      <hr className={styles.rule} />
      {titles.map(
        ([key, label, usual]) =>
          usual && (
            <Field key={key} label={label}>
              <Input
                value={spec[key] ?? ""}
                placeholder={usual}
                maxLength={200}
                onChange={(event) => onChange({ ...spec, [key]: event.target.value })}
              />
            </Field>
          ),
      )}
      <Colors {...props} />
    </>
  );
}

function RoleField({ role, spec, data, onChange }: Props & { role: Role }) {
  const chosen = spec.columns[role.key] ?? [];
  const offered = offeredFor(role, data).map(({ name }) => name);
  const choose = (names: string[]) => onChange({ ...spec, columns: { ...spec.columns, [role.key]: names } });
  if (role.count) {
    return (
      <Field label={role.label} group>
        <ColumnsPicker
          label={`Add to ${role.label}`}
          chosen={chosen}
          offered={offered}
          most={role.count[2]}
          onChange={choose}
        />
      </Field>
    );
  }
  const names = [...new Set([...offered, ...chosen])];
  return (
    <Field label={role.label}>
      <Select
        value={names.findIndex((name) => name === chosen[0])}
        onChange={(event) => choose(names.filter((_, index) => index === Number(event.target.value)))}
      >
        {(role.none || chosen.length === 0) && <option value={-1}>{role.none ?? "Choose a column"}</option>}
        {names.map((name, index) => (
          <option key={name} value={index}>
            {name}
          </option>
        ))}
      </Select>
    </Field>
  );
}

function SettingField({ setting, spec, onChange }: Props & { setting: Setting }) {
  const value = valueOf(setting, spec);
  const set = (next: string | number) =>
    onChange({ ...spec, settings: { ...spec.settings, [setting.key]: next } });
  return (
    <Field label={setting.label}>
      {"options" in setting ? (
        <Select value={value} onChange={(event) => set(event.target.value)}>
          {setting.options.map((option) => (
            <option key={option} value={option}>
              {sentence(option)}
            </option>
          ))}
        </Select>
      ) : (
        <div className={styles.slider}>
          <Input
            type="range"
            min={setting.range[0]}
            max={setting.range[2]}
            value={value}
            onChange={(event) => set(event.target.valueAsNumber)}
          />
          <span>{value}</span>
        </div>
      )}
    </Field>
  );
}

function Colors({ spec, onChange }: Props) {
  const colors = colorsOf(spec) ?? PALETTES.Standard;
  const palettes = new Map(Object.entries(PALETTES));
  const named = [...palettes].find(([, palette]) => palette.join() === colors.join())?.[0];
  return (
    <Field label="Colours" group>
      <Select
        aria-label="Palette"
        value={named ?? ""}
        onChange={(event) => onChange({ ...spec, colors: palettes.get(event.target.value) })}
      >
        {!named && <option value="">Your own</option>}
        {[...palettes.keys()].map((name) => (
          <option key={name}>{name}</option>
        ))}
      </Select>
      <div className={styles.swatches}>
        {colors.map((color, index) => (
          <input
            key={index}
            type="color"
            aria-label={`Colour ${index + 1}`}
            value={color}
            onChange={(event) => onChange({ ...spec, colors: colors.with(index, event.target.value) })}
          />
        ))}
      </div>
    </Field>
  );
}

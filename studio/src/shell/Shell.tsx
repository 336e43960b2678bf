import { ChevronsUpDown, FolderOpen, Moon, Sun } from "lucide-react";
import { useEffect } from "react";
import { Link, Outlet, useLocation, useNavigate } from "react-router";
import { Toaster } from "sonner";
import { api } from "@/api/client";
import {
  Button,
  chooseTheme,
  helpAt,
  HelpContext,
  HelpLink,
  IconButton,
  Menu,
  MenuItem,
  MenuLabel,
  MenuSeparator,
  Tab,
  Tabs,
  useTheme,
} from "@/ui";
import { Account } from "./Account";
import logo from "./logo.svg";
import { OutageWatch } from "./OutageWatch";
import { pathIn, rememberProject, useProject } from "./project";
import { sections } from "./sections";
import styles from "./Shell.module.css";

export function Shell() {
  const project = useProject();
  const help = helpAt(useLocation().pathname);
  const theme = useTheme();
  const other = theme === "dark" ? "light" : "dark";
  return (
    <div className={styles.shell}>
      <a className={styles.skip} href="#main">
        Skip to the content
      </a>
      <header className={styles.bar}>
        <Link to="/" className={styles.brand}>
          <img src={logo} alt="" width={20} height={20} />
          Refinery
        </Link>
        <ProjectSwitcher project={project} />
        <Tabs label="Project">
          {sections.map(({ path, label, icon }) => (
            <Tab key={path} to={pathIn(project, path)} icon={icon}>
              {label}
            </Tab>
          ))}
        </Tabs>
        <span className="grow" />
        <Account />
        <HelpLink topic={help} />
        <IconButton
          icon={theme === "dark" ? Sun : Moon}
          label={`Use the ${other} theme`}
          onClick={() => chooseTheme(other)}
        />
      </header>
      <OutageWatch>
        <main id="main" className={styles.main} tabIndex={-1} key={project}>
          <HelpContext value={help}>
            <Outlet />
          </HelpContext>
        </main>
      </OutageWatch>
      <Toaster theme={theme} position="bottom-center" style={{ fontFamily: "inherit" }} />
    </div>
  );
}

function ProjectSwitcher({ project }: { project: string }) {
  const navigate = useNavigate();
  const projects = api.useQuery("get", "/api/projects").data;
  useEffect(() => {
    if (projects) rememberProject(projects.some(({ name }) => name === project) ? project : "default");
  }, [projects, project]);
  const trigger = (
    <Button aria-label={`Project: ${project}`} className={styles.project}>
      <span className="truncate">{project}</span>
      <ChevronsUpDown />
    </Button>
  );
  return (
    <Menu trigger={trigger}>
      <MenuLabel>Projects</MenuLabel>
      {projects?.map(({ name }) => (
        <MenuItem key={name} current={name === project} onSelect={() => navigate(pathIn(name))}>
          {name}
        </MenuItem>
      ))}
      <MenuSeparator />
      <MenuItem icon={FolderOpen} onSelect={() => navigate("/projects")}>
        All projects
      </MenuItem>
    </Menu>
  );
}

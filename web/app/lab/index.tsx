import './lab.css';
import { address } from './address.ts';
import { groups } from './views.ts';

const views = groups.flatMap((group) => group.views);

export function Lab() {
  const { view: id } = address();
  const view = id ? views.find((each) => each.id === id) : views[0];
  return (
    <div class="lab">
      <nav aria-label="Lab">
        <h1>Lab</h1>
        {groups.map((group) => (
          <div key={group.name}>
            <p class="muted">{group.name}</p>
            <ul>
              {group.views.map((each) => (
                <li key={each.id}>
                  <a href={`#lab/${each.id}`} aria-current={each === view ? 'page' : undefined}>
                    {each.name}
                  </a>
                </li>
              ))}
            </ul>
          </div>
        ))}
      </nav>
      {view ? (
        <view.View key={view.id} id={view.id} notice={view.notice} />
      ) : (
        <p>The Lab has no such view. Choose one from the list.</p>
      )}
    </div>
  );
}
